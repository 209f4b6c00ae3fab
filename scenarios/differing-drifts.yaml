# TD(0) where each agent has its own discount, so that the drift matrices differ, which the theorem does not cover.
topology:
  kind: random-directed
  agents: 8
problem:
  kind: td0
  seed: 1
algorithm:
  kind: dsa
  mixing: uniform
  step: {scale: 2, power: 0.7, offset: 20}
stop:
  error: none
  rounds: 20000
repeats: 6
sweep:
  problem.discount_spread: [0, 0.5, 1]
