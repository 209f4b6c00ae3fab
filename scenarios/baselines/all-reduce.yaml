# Ring all-reduce against gossip and a server: its 2 (n - 1) exchanges a round pay off only while latency is low.
topology:
  kind: ring
  agents: 16
problem:
  kind: least-squares
  rows: 1600
  batch: 8
network:
  kind: access
  bandwidth: 1Gbps
  model_size: 1MB
compute:
  time: 10ms
stop:
  relative_error: 0.001
  rounds: 5000
repeats: 6
sweep:
  network.latency: [0.05ms, 20ms]
  algorithm.kind: [all-reduce, gossip, chebyshev-gossip, relay-sgd, centralized]
