# Lesson 5: an agent crashes and forgets everything, and later the network splits in two.
topology:
  kind: grid
  agents: 16
faults:
  - {agent: 5, from: 2s, until: 4s, restart: blank}
  - {partition: [0, 1, 2, 3, 4, 5, 6, 7], from: 6s, until: 8s}
