# The MF-DPGM paper's Figure 4: four rooms train on a range of temperatures, and are tried on a changing day.
problem:
  kind: hvac
  outdoor: [23, 30] # the range that the paper's source trains on
  weather: daily # or a CSV of times and temperatures
  stages: [0, 1, 10]
