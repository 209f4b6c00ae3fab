# Which of four networks reaches error 1e-6 soonest, with 50 ms links, 5% loss and one 10x straggler?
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
