# A ring and a complete graph on shared uplinks, for: gossipgrid crossover crossover.yaml network.bandwidth 100kbps 1Gbps
topology:
  agents: 16
network:
  kind: access
  latency: 10ms
  bandwidth: 1Mbps
repeats: 20
sweep:
  topology.kind: [ring, complete]
