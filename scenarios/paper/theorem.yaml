# The MF-DPGM paper's Theorem 4.2: its error under the weights of section 4, on one system.
topology: {agents: 25}
problem:
  kind: mf-lqr
  heterogeneity: 0
  discount: 0.9
  A: [[0.4, 0.2], [0, 0.3]]
  B: [[0.5, 0], [0.1, 0.4]]
  A_mean: [[0.1, 0], [0.1, 0.2]]
  Q: [[0.5, 0], [0, 0.3]]
  Q_mean: [[0.2, 0], [0, 0.4]]
  R: [[0.3, 0], [0, 0.5]]
algorithm: {kind: mf-dpgm-paper, edge_weight: theory, node_weight: theory}
stop: {error: 1e-9, rounds: 100000}
sweep:
  topology.kind: [complete, ring]
