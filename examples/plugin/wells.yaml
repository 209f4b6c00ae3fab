# Eight agents descend into a well, until the team's cost is flat where they stand.
topology: {agents: 8}
problem: {kind: wells}
stop: {measure: slope, value: 1e-9}
