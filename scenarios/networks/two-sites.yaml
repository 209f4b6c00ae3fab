# Where agents are placed matters when two sites share one slow link.
topology: {agents: 16}
network:
  kind: platform
  platform: ../../platforms/two-sites.xml
repeats: 10
sweep:
  topology.kind: [ring, complete]
  network.deployment: [../../deployments/two-sites-grouped.xml, ../../deployments/two-sites-alternating.xml]
