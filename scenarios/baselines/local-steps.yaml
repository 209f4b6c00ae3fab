# Exact methods with and without local steps, on skewed labels, where a message takes as long as 20 gradients.
topology:
  kind: complete
  agents: 16
problem:
  kind: logistic
  rows: 320
  split: skewed
  regularization: 0.001
network:
  latency: 20ms
stop:
  error: 1e-6
  rounds: 5000
repeats: 6
sweep:
  algorithm.kind: [exact-diffusion, atc-tracking, dlm, k-gt, led, proxskip, lt-admm]
