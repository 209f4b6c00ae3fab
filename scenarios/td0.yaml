# TD(0) on a directed graph under the iterated-logarithm envelope, with two valid steps and one that is too small.
topology:
  kind: random-directed
  agents: 8
problem:
  kind: td0
  seed: 1
  discount: 0.5
algorithm:
  kind: dsa
  mixing: uniform
stop:
  error: none
  rounds: 20000
repeats: 10
variants:
  type-gamma: {algorithm.step: {scale: 12, power: 0.7, offset: 200}}
  type-1: {algorithm.step: {scale: 40, power: 1, offset: 150}}
  type-1-too-small: {algorithm.step: {scale: 5, power: 1, offset: 20}}
