# CHOCO-SGD on slow links: how much time each kind of compression saves on the way to the same error.
topology:
  kind: torus
  agents: 9
problem:
  kind: least-squares
  rows: 1800
  dimension: 100
  batch: 20
algorithm:
  kind: choco-sgd
  step: {scale: 2, power: 0.7, offset: 100}
network:
  latency: 1ms
  bandwidth: 64kbps
stop:
  relative_error: 0.01
  rounds: 20000
repeats: 6
variants:
  none: {algorithm.compression: none}
  float32: {algorithm.compression: float32}
  5-bits: {algorithm.compression: {kind: quantize, bits: 5}}
  top-10: {algorithm.compression: {kind: top-k, k: 10}}
  random-10: {algorithm.compression: {kind: random-k, k: 10}}
