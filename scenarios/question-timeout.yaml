# The question of question.yaml for several timeouts, since the wait for a lost message can change the winner.
topology:
  agents: 25
problem:
  kind: mf-lqr
algorithm:
  kind: mf-dpgm
network:
  kind: links
  latency: 50ms
  bandwidth: 10Mbps
  loss: 0.05
compute:
  time: 10ms
  slowdown: {3: 10}
stop:
  error: 1e-6
repeats: 20
sweep:
  topology.kind: [ring, grid, erdos-renyi, complete]
  schedule.timeout: [60ms, 150ms, 300ms, 1s, 3s]
