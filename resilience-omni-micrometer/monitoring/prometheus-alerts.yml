# Alert rules for resilience-omni. List this file under rule_files in prometheus.yml.
groups:
  - name: resilience-omni
    rules:
      - alert: OmniRouteExhausted
        expr: |
          sum by (job, route) (rate(resilience4j_omni_route_calls_total{outcome="exhausted"}[5m]))
            / sum by (job, route) (rate(resilience4j_omni_route_calls_total[5m])) > 0.01
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Calls on route {{ $labels.route }} find no target
          description: "{{ $value | humanizePercentage }} of its calls fail after every usable target was tried."

      # A hang that the caller's deadline ends blames nobody, so no other rule sees it.
      - alert: OmniRouteUnanswered
        expr: |
          sum by (job, route) (rate(resilience4j_omni_route_calls_total{outcome=~"cancelled|error"}[5m]))
            / sum by (job, route) (rate(resilience4j_omni_route_calls_total[5m])) > 0.5
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Most calls on route {{ $labels.route }} get no answer
          description: "{{ $value | humanizePercentage }} of its calls pass their deadline, are cancelled, or end in an error that causes no failover."

      - alert: OmniRouteFailingOver
        expr: |
          sum by (job, route) (rate(resilience4j_omni_route_failovers_total[10m]))
            / sum by (job, route) (rate(resilience4j_omni_route_calls_total[10m])) > 0.2
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Route {{ $labels.route }} often needs a second attempt
          description: It makes {{ $value | printf "%.2f" }} extra attempts a call, which callers feel as delay.

      # Not the phase: a breaker that gets no calls stays open, though its probe is due.
      - alert: OmniProviderDown
        expr: |
          min by (job, provider) (avg_over_time(resilience4j_omni_breaker_available[5m])) < 0.5
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Provider {{ $labels.provider }} is shut out
          description: Its breaker rejects calls most of the time, because its probes fail or it was forced open.

      - alert: OmniProviderDegraded
        expr: |
          max by (job, provider) (avg_over_time(resilience4j_omni_breaker_phase{phase="degraded"}[15m])) > 0.5
        for: 5m
        labels:
          severity: info
        annotations:
          summary: Provider {{ $labels.provider }} is degraded
          description: It fails too often to be preferred, and too seldom to be shut out.

      # The range bridges the gap between the end of one hold and the trial that places the next.
      - alert: OmniKeyRefused
        expr: |
          max by (job, provider, kind) (avg_over_time(resilience4j_omni_cooldowns_active{kind=~"auth|billing"}[10m])) > 0.5
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A key of {{ $labels.provider }} is refused ({{ $labels.kind }})
          description: Waiting will not help. Replace the key, or add credit to its account.

      - alert: OmniQuotaSpent
        expr: |
          max by (job, provider) (
            avg_over_time(resilience4j_omni_cooldowns_active{kind="quota_exhausted"}[10m])
              + avg_over_time(resilience4j_omni_lockouts_active{kind="quota_exhausted"}[10m])
          ) > 0.5
        for: 2m
        labels:
          severity: info
        annotations:
          summary: A quota at {{ $labels.provider }} is spent
          description: Other targets take its traffic until it is renewed.

      - alert: OmniModelUnavailable
        expr: |
          max by (job, provider) (avg_over_time(resilience4j_omni_lockouts_active{kind="model_unavailable"}[10m])) > 0.5
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A model at {{ $labels.provider }} is unavailable
          description: It may be retired, misspelt or not allowed for the key.

      - alert: OmniUnknownFailures
        expr: |
          sum by (job, provider) (increase(resilience4j_omni_failures_total{kind="unknown"}[15m])) > 10
        labels:
          severity: info
        annotations:
          summary: Errors from {{ $labels.provider }} are not understood
          description: They cause no failover. The log names their class, and says how to add a rule.

      # The range catches a store that comes and goes, too.
      - alert: OmniStoreDown
        expr: |
          min by (job, instance) (avg_over_time(resilience4j_omni_store_up[5m])) < 0.5
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot use its store"
          description: Calls go on, but its holds are neither saved nor shared. Its log and status page give the cause.

      # The lag drops with each write, however slow the store is, so take its mean.
      - alert: OmniStoreLagging
        expr: |
          max by (job, instance) (avg_over_time(resilience4j_omni_store_lag_seconds[5m])) > 10
            and min by (job, instance) (avg_over_time(resilience4j_omni_store_up[5m])) > 0.5
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The store does not keep up with {{ $labels.instance }}
          description: Its oldest unwritten change is {{ $value | humanizeDuration }} old on average. A crash would lose it.

      - alert: OmniStoreRowsUnreadable
        expr: |
          max by (job) (resilience4j_omni_store_unreadable_rows) > 0
        for: 30m
        labels:
          severity: info
        annotations:
          summary: The store has rows that {{ $labels.job }} cannot read
          description: They are corrupt, or a newer version wrote them. What they say is ignored until they expire.
