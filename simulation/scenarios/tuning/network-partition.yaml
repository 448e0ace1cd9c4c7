# Nothing can be reached for a minute, from four nodes.
name: Network partition
duration: 8m
rates: [0.5, 10, 80]
nodes: 4
targets:
  - {provider: a, connection: k1, model: m, tier: 1}
  - {provider: b, connection: k1, model: n, tier: 1}
  - {provider: c, connection: k1, model: o, tier: 2}
incidents:
  - {kind: unreachable, from: 2m, until: 3m}
