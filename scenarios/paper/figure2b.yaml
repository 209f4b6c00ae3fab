# The MF-DPGM paper's Figure 2b: against gossip and a central server, with equal agents (the paper's) and unequal ones.
topology: {kind: ring, agents: 25}
problem: {kind: mf-lqr}
network: {kind: access, latency: 10ms, bandwidth: 1Mbps} # the paper has no network
stop: {error: none, rounds: 500}
repeats: 20
sweep:
  problem.heterogeneity: [0, 0.5]
variants:
  stated: {algorithm: {kind: mf-dpgm-paper, edge_weight: 1, node_weight: 1}}
  automatic: {algorithm.kind: mf-dpgm}
  gossip: {algorithm.kind: gossip} # the paper gives no steps, so both baselines choose their own
  centralized: {algorithm.kind: centralized}
