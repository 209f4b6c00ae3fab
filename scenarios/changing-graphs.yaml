# TD(0) on graphs that change every round, beside a fixed ring.
problem:
  kind: td0
  discount: 0.5
  reward_spread: 5
algorithm:
  kind: dsa
  step: {scale: 1, power: 0.7, offset: 10}
stop:
  error: none
  rounds: 10000
repeats: 6
variants:
  ring: {topology: {kind: ring, agents: 8}}
  half-the-ring-in-turn:
    topology:
      kind: sequence
      graphs: [[[0, 1], [2, 3], [4, 5], [6, 7]], [[1, 2], [3, 4], [5, 6], [7, 0]]]
  random-peer: {topology: {kind: random-peer, agents: 8}}
  one-peer-exponential: {topology: {kind: one-peer-exponential, agents: 8}}
