# Lesson 6: how slow must the uplinks be before the complete graph loses?
topology:
  agents: 25
network:
  kind: access
  latency: 10ms
repeats: 10
sweep:
  topology.kind: [ring, grid, complete]
  network.bandwidth: [100kbps, 300kbps, 1Mbps, 3Mbps, 10Mbps, 100Mbps]
