# Is a lost message better skipped or sent again?
topology: {kind: grid, agents: 16}
network: {latency: 20ms}
repeats: 10
sweep:
  network.loss: [0.01, 0.05, 0.1, 0.2, 0.4]
  network.on_loss: [skip, resend]
