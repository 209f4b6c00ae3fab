# The question of question.yaml, when each agent has one 1 Mbit/s uplink and downlink that its messages share.
topology:
  agents: 25
problem:
  kind: mf-lqr
algorithm:
  kind: mf-dpgm
network:
  kind: access
  latency: 50ms
  bandwidth: 1Mbps
  loss: 0.05
compute:
  time: 10ms
  slowdown: {3: 10}
stop:
  error: 1e-6
repeats: 20
sweep:
  topology.kind: [ring, grid, erdos-renyi, complete]
