# Ten agents with unequal rewards evaluate Boyan's chain, whose limit is (-24, -16, -8, 0), with and without loss.
topology:
  kind: ring
  agents: 10
problem:
  kind: td0
  chain: boyan
  reward_spread: 1
algorithm:
  kind: dsa
  step: {scale: 20, power: 1, offset: 100}
stop:
  error: none
  rounds: 20000
repeats: 6
sweep:
  network.loss: [0, 0.2]
