# Radios make every byte dear, so the soonest graph is not the one that uses the least energy.
topology:
  agents: 16
energy:
  idle_watts: 0.01
  busy_watts: 0.5
  joules_per_byte: 5e-6
repeats: 6
sweep:
  topology.kind: [ring, complete]
