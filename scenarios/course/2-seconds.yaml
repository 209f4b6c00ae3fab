# Lesson 2: the network that needs the fewest rounds need not finish first.
topology:
  agents: 25
network:
  latency: 10ms
  delay: {lognormal: [10ms, 1.5]}
repeats: 10
sweep:
  topology.kind: [ring, grid, complete]
