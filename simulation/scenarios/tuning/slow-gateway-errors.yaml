# One of two providers that take turns fails after several seconds.
name: Slow gateway errors
duration: 8m
rates: [0.5, 10, 80]
latency: 6s
targets:
  - {provider: a, connection: k1, model: m, tier: 1}
  - {provider: b, connection: k1, model: n, tier: 1}
  - {provider: c, connection: k1, model: o, tier: 2}
incidents:
  - {kind: outage, provider: a, answersIn: 8s, from: 90s, until: 6m}
