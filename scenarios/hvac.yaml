# Twelve rooms learn to cool their building from rollouts, over a lossy network, and then meet a summer day.
topology: {kind: ring}
problem:
  kind: hvac
  rooms: 12
  outdoor: [22, 34]
  weather: daily # or a CSV of times and temperatures
  gradient: reinforce
  paths: 50
network: {loss: 0.1}
stop: {error: none, rounds: 500}
