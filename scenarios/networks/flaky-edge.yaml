# Devices that reboot, sleep and lose their radio links, as SimGrid's profiles decide.
topology: {kind: grid, agents: 8}
network:
  kind: platform
  platform: ../../platforms/flaky-edge.xml
  deployment: ../../deployments/flaky-edge.xml
  loss: 0.05
  burst_length: 4
compute: {time: 20ms}
stop: {error: none, time: 70s}
