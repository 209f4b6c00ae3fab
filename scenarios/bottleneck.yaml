# One slow link and one straggler on a ring: the critical path tells which of them holds the run up.
topology:
  agents: 8
network:
  latency: {2-3: 200ms, default: 10ms}
compute:
  time: 5ms
  jitter: 0.3
repeats: 6
variants:
  mild straggler: {compute.slowdown: {6: 5}}
  heavy straggler: {compute.slowdown: {6: 100}}
