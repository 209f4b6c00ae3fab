# Three bad agents among twelve: what each attack does to gossip's plain average and to the robust rules.
topology:
  kind: complete
  agents: 12
problem:
  kind: least-squares
  rows: 2400
algorithm:
  kind: gossip
  step: 0.05
attack:
  count: 3
stop:
  error: none
  rounds: 500
repeats: 6
sweep:
  attack.kind: [none, flip, noise, collude]
  algorithm.aggregate: [mean, trimmed-mean, median, clipped]
