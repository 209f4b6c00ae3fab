# Twelve cities round the world, under each schedule.
topology: {kind: ring, agents: 12}
network:
  kind: platform
  platform: ../../platforms/wide-area.xml
  deployment: ../../deployments/wide-area.xml
compute: {time: 10ms, jitter: 0.2}
repeats: 10
sweep:
  schedule.kind: [sync, bounded, async]
