# A local server keeps restarting, and the paid fallback is limited.
name: Local server restarts
duration: 8m
rates: [0.5, 10, 80]
latency: 1s
profile: {base: local}
targets:
  - {provider: local, connection: gpu, model: m}
  - {provider: b, connection: k1, model: n}
incidents:
  - {kind: unreachable, provider: local, answersIn: 2ms, every: 100s, lasting: 25s, from: 90s, until: 6m}
  - {kind: rate-limit, provider: b, capacity: 90%, burst: 1m, statesWait: true}
