# Lesson 3: should the others wait for one agent that is ten times slower?
topology:
  kind: grid
  agents: 16
network:
  latency: 2ms
compute:
  time: 10ms
  jitter: 0.3
  slowdown: {5: 10}
repeats: 10
sweep:
  schedule.kind: [sync, async]
