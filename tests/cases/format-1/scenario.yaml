seed: 1
topology:
  kind: ring
  agents: 3
problem:
  kind: mf-lqr
  discount: 0.9
  states: 1
  inputs: 1
  radius: 0.7
  noise_cov: 1
  initial_cov: 1
  initial_mean: 0
  heterogeneity: 0.5
  gradient: exact
algorithm:
  kind: mf-dpgm
  compression: none
  edge_weight: auto
  node_weight: auto
  edge_factor: 0.05
network:
  kind: links
  message_size: 1kB
  loss: 0
  delay: 0
  on_loss: skip
  transport: auto
  bandwidth: 1MBps
compute:
  time: 1ms
  jitter: 0
  slowdown: 1
schedule:
  kind: sync
  timeout: auto
  late: use
  dead_after: auto
stop:
  error: none
  relative_error: none
  distance: none
  rounds: 3
  time: none
record:
  every: auto
  replay: auto
repeats: 1
sweep:
  network.latency: [10ms, 30ms]
