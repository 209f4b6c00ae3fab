# Federated methods with 8 of 32 clients at a time, skewed labels, and compute times with a heavy tail.
topology:
  agents: 32
problem:
  kind: logistic
  rows: 1280
  split: skewed
algorithm:
  clients: 8
compute:
  time: {pareto: [10ms, 1.5]}
stop:
  relative_error: 0.001
  rounds: 5000
repeats: 6
variants:
  fedavg: {algorithm.kind: fedavg}
  fedavg-deadline: {algorithm.kind: fedavg, schedule.timeout: 200ms}
  fedprox: {algorithm.kind: fedprox}
  scaffold: {algorithm.kind: scaffold}
  fedadam: {algorithm.kind: fedadam}
  fedbuff: {algorithm.kind: fedbuff}
