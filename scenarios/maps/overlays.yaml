# Which overlay is soonest on a map of Europe, for a small model and for a large one?
network:
  kind: map
  path: ../../platforms/europe.gml
repeats: 5
sweep:
  network.model_size: [10kB, 50MB]
  topology.kind: [physical, mst, shortest-ring, nearest, exponential]
