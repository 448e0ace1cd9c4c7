# A spent quota, a rate limit and a brownout, under noise and bad prompts.
name: Everything at once
duration: 8m
rates: [0.5, 10, 80]
targets:
  - {provider: a, connection: k1, model: m}
  - {provider: a, connection: k2, model: m}
  - {provider: b, connection: k1, model: n}
  - {provider: c, connection: k1, model: o}
incidents:
  - {kind: daily-quota, provider: a, connection: k1, from: 1m}
  - {kind: rate-limit, provider: a, connection: k2, capacity: 40%, burst: 30s}
  - {kind: outage, provider: b, share: 60%, from: 90s, until: 6m}
  - {kind: outage, share: 0.2%}
  - {kind: bad-prompts, share: 5%}
