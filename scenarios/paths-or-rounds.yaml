# More paths or more rounds? Sampled gradients whose compute time follows their work, on a fast and a slow network.
topology: {kind: ring, agents: 25}
problem: {kind: mf-lqr, gradient: reinforce}
compute: {time: auto}
stop: {relative_error: 0.02, rounds: 2000}
repeats: 10
sweep:
  network.latency: [1ms, 50ms]
  problem.paths: [20, 60, 200, 600]
