# Three dead keys stand before the live one, and a call has two attempts.
name: Two attempts only
duration: 8m
rates: [0.5, 10, 80]
call: {maxAttempts: 2}
targets:
  - {provider: a, connection: k1, model: m}
  - {provider: a, connection: k2, model: m}
  - {provider: a, connection: k3, model: m}
  - {provider: a, connection: k4, model: m}
incidents:
  - {kind: revoked-key, connection: k1, from: 1m}
  - {kind: daily-quota, connection: k2, from: 2m}
  - {kind: retired-model, connection: k3, from: 3m}
