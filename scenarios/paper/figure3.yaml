# The MF-DPGM paper's Figure 3: four rooms train and are tried at 30 °C outdoors.
problem:
  kind: hvac
  outdoor: 30
  weather: 30
  stages: [0, 1, 10]
