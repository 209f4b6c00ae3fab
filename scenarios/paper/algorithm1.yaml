# The MF-DPGM paper's Algorithm 1 with its REINFORCE estimator as printed, and with that replaced.
topology: {kind: ring, agents: 25}
problem: {kind: mf-lqr, heterogeneity: 0, gradient: reinforce}
algorithm: {kind: mf-dpgm-paper, edge_weight: 1, node_weight: 1}
network: {kind: access, latency: 10ms, bandwidth: 1Mbps} # the paper has no network
stop: {error: none, rounds: 200}
repeats: 10
variants:
  printed: {problem.rollouts: shared, problem.signal: own, problem.estimator: printed, problem.exploration: 0.1}
  paired-own: {problem.rollouts: shared, problem.signal: own}
  paired-team: {problem.rollouts: shared}
  paired-private: {problem.rollouts: private}
