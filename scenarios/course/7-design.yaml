# Lesson 7: which overlay suits a wide-area network whose sites have unequal access links?
# Try: gossipgrid design 7-design.yaml -o results/7-design
network:
  kind: map
  path: ../../platforms/europe.gml
  access: {lognormal: [100Mbps, 1]}
  seed: 1
  model_size: 40Mb
topology:
  kind: physical
