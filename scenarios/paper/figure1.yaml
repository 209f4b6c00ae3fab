# The MF-DPGM paper's Figure 1: four graphs and three dimensions, under three choices of weights.
topology: {agents: 25}
problem: {kind: mf-lqr, heterogeneity: 0}
algorithm: {kind: mf-dpgm-paper}
network: {kind: access, latency: 10ms, bandwidth: 1Mbps} # the paper has no network
stop: {error: none, rounds: 200}
repeats: 20
sweep:
  problem.states: [3, 4, 5]
  topology.kind: [complete, erdos-renyi, grid, ring]
variants:
  stated: {algorithm.edge_weight: 1, algorithm.node_weight: 1} # Appendix B
  theory: {algorithm.edge_weight: theory, algorithm.node_weight: theory} # section 4
  automatic: {algorithm.kind: mf-dpgm, problem.heterogeneity: 0.5} # ours, on unequal agents
