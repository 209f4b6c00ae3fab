# Three people agree where to meet. The third minds travelling twice as much, so the answer is (1, 4).
problem:
  kind: meeting
  homes: [[0, 0, 1], [4, 0, 1], [0, 8, 2]]
stop: {distance: 1e-9}
