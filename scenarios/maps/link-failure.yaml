# A cable fails for a second, and cuts every route over it.
network:
  kind: map
  path: ../../platforms/europe.gml
faults:
  - {link: [Frankfurt, Prague], from: 200ms, until: 1200ms}
repeats: 5
sweep:
  topology.kind: [physical, mst, exponential]
