# A ring of 16 agents, for the two programs in this folder. Their platform gives the hosts and the links.
topology: {kind: ring, agents: 16}
network: {message_size: 10kB}
stop: {error: 1e-3}
