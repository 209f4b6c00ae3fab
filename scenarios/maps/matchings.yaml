# Under narrow access links, does gradient tracking gain from random matchings, or from the fastest weights?
network:
  kind: map
  path: ../../platforms/europe.gml
  access: 100Mbps
  model_size: 1MB
problem: {kind: least-squares}
algorithm: {kind: gradient-tracking}
repeats: 5
variants:
  physical: {topology.kind: physical}
  fastest-weights: {topology.kind: physical, algorithm.mixing: fastest-nonnegative}
  matcha: {topology: {kind: matcha, budget: 0.5}}
