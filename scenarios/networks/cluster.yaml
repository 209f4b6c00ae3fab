# Four topologies in one rack, with two agents to a host.
topology: {agents: 16}
network:
  kind: platform
  platform: ../../platforms/cluster.xml
  deployment: ../../deployments/cluster.xml
repeats: 10
sweep:
  topology.kind: [ring, grid, hypercube, complete]
