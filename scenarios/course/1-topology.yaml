# Lesson 1: how many rounds does a graph need to agree on an average?
topology:
  agents: 36
problem:
  kind: consensus
algorithm:
  kind: mf-dpgm
repeats: 10
sweep:
  topology.kind: [ring, grid, torus, exponential]
