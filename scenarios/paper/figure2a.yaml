# The MF-DPGM paper's Figure 2a: rings of four sizes.
topology: {kind: ring}
problem: {kind: mf-lqr, heterogeneity: 0}
algorithm: {kind: mf-dpgm-paper}
network: {kind: access, latency: 10ms, bandwidth: 1Mbps} # the paper has no network
stop: {error: none, rounds: 200}
repeats: 20
sweep:
  topology.agents: [10, 25, 50, 100]
variants:
  stated: {algorithm.edge_weight: 1, algorithm.node_weight: 1} # Appendix B
  automatic: {algorithm.kind: mf-dpgm, problem.heterogeneity: 0.5} # ours, on unequal agents
