# Four networks of 25 agents race to error 1e-6.
topology:
  agents: 25
problem:
  kind: mf-lqr
algorithm:
  kind: mf-dpgm
network:
  latency: 10ms
  bandwidth: 10Mbps
stop:
  error: 1e-6
repeats: 10
sweep:
  topology.kind: [complete, erdos-renyi, grid, ring]
