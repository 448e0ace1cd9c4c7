package io.github.resilienceomni.breaker.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.internal.context.Admission;
import io.github.resilienceomni.internal.util.Millis;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes the stage that follows another, carrying over what the stock breaker carries over. */
final class Stages {
  private Stages() {}

  static Stage initial(Policy policy, long now) {
    State state = policy.config.getInitialState();
    Stage closed = next(null, State.CLOSED, policy, now);
    return switch (state) {
      case CLOSED -> closed;
      case OPEN -> tripped(closed, null, policy, now);
      case HALF_OPEN -> halfOpen(closed, 1, policy, now);
      default -> next(closed, state, policy, now);
    };
  }

  static Stage next(@Nullable Stage from, State state, Policy policy, long now) {
    if (from == null || state == State.CLOSED || state == State.METRICS_ONLY) {
      return new Stage(state, CallWindow.ofConfig(policy.config, now), new Symptoms(), 0, now);
    }
    return switch (state) {
      case OPEN -> tripped(from, null, policy, now);
      case HALF_OPEN -> halfOpen(from, from.trips, policy, now);
      case FORCED_OPEN -> {
        var forced = new Stage(state, new CountWindow(0, 0), from.symptoms, from.trips + 1, now);
        forced.blockedUntil = Millis.NEVER;
        yield forced;
      }
      default -> new Stage(state, new CountWindow(0, 0), new Symptoms(), 0, now);
    };
  }

  /** OPEN for the next reset timeout. */
  static Stage tripped(Stage from, @Nullable FailureKind cause, Policy policy, long now) {
    int trips = from.trips + 1;
    long wait = policy.withJitter(policy.resetTimeout(trips, cause));
    return open(from, trips, after(wait, policy), wait, policy, now);
  }

  static Stage openFor(Stage from, Duration wait, Policy policy, long now) {
    long millis = TimeUnit.MILLISECONDS.convert(wait);
    return open(from, from.trips, after(millis, policy), millis, policy, now);
  }

  static Stage openUntil(Stage from, Instant until, Policy policy, long now) {
    Duration wait = Duration.between(policy.context.time().instant(), until);
    return open(from, from.trips, until, TimeUnit.MILLISECONDS.convert(wait), policy, now);
  }

  /** The stage that a stored standing calls for; CLOSED for none. */
  static Stage adopted(Stage from, @Nullable Standing standing, Policy policy, long now) {
    if (standing == null) {
      return next(from, State.CLOSED, policy, now);
    }
    Stage stage =
        standing.isManual()
            ? next(from, standing.state(), policy, now)
            : open(
                from,
                standing.trips(),
                Instant.ofEpochMilli(standing.until()),
                standing.until() - standing.since(),
                policy,
                now);
    stage.guessFrom = standing.guessFrom();
    stage.symptoms.learn(standing.lastFailure());
    return stage;
  }

  private static Instant after(long millis, Policy policy) {
    return policy.context.time().instant().plusMillis(millis);
  }

  private static Stage open(
      Stage from, int trips, Instant until, long wait, Policy policy, long now) {
    var open = new Stage(State.OPEN, from.window, from.symptoms, trips, now);
    if (policy.profile != null) {
      // Routes and explanations count in milliseconds, and must agree on when a probe is due.
      open.probeAt = until.truncatedTo(ChronoUnit.MILLIS);
    } else {
      // The stock breaker still rejects at the deadline itself.
      open.probeAt = until.isBefore(Instant.MAX) ? until.plusNanos(1) : until;
    }
    open.blockedUntil = Millis.of(open.probeAt);
    open.resetTimeout = Math.max(0, wait);
    return open;
  }

  private static Stage halfOpen(Stage from, int trips, Policy policy, long now) {
    var window = new CountWindow(policy.probes(), policy.config.getMinimumNumberOfCalls());
    var halfOpen = new Stage(State.HALF_OPEN, window, from.symptoms, trips, now);
    halfOpen.resetTimeout = Math.max(1, policy.resetTimeout(trips, null));
    halfOpen.guessFrom = from.guessFrom;
    halfOpen.freeProbes = policy.probes();
    halfOpen.leasedAt = from.state == State.OPEN ? from.since : now;
    halfOpen.probesFrom = Admission.boundary(halfOpen.leasedAt, now);
    halfOpen.leaseholderFrom = halfOpen.probesFrom;
    return halfOpen;
  }
}
