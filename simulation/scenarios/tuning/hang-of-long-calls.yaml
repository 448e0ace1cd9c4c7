# Answers take 15 s, and one provider hangs.
name: Hang of long calls
duration: 8m
rates: [0.5, 10, 80]
latency: 15s
call: {timeout: 2m, deadline: 140s}
targets:
  - {provider: a, connection: k1, model: m, tier: 1}
  - {provider: b, connection: k1, model: n, tier: 1}
  - {provider: c, connection: k1, model: o, tier: 2}
incidents:
  - {kind: hang, provider: b, from: 90s, until: 6m}
