# Lesson 4: one lost message moves the limit of the paper's update for good.
topology:
  kind: ring
  agents: 16
faults:
  - {edge: [0, 1], from: 60ms, until: 61ms}
stop:
  error: none
  rounds: 1000
sweep:
  algorithm.kind: [mf-dpgm, mf-dpgm-paper]
