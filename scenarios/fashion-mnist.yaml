# A 784-64-10 network learns Fashion-MNIST on even and uneven shares. First: sudo apt install dataset-fashion-mnist
topology: {kind: ring, agents: 16}
problem:
  kind: mlp
  hidden: [64]
  path: /usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz
  labels: /usr/share/datasets/fashion-mnist/train-labels-idx1-ubyte.gz
  test_path: /usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz
  test_labels: /usr/share/datasets/fashion-mnist/t10k-labels-idx1-ubyte.gz
  alpha: 0.3
  batch: 32
algorithm: {kind: gossip, step: 0.1}
network: {kind: access, bandwidth: 100Mbps}
stop: {rounds: 3000}
sweep:
  problem.split: [even, dirichlet]
