package io.github.resilienceomni.breaker.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilienceomni.health.BreakerStatus;
import io.github.resilienceomni.health.Phase;
import io.github.resilienceomni.internal.context.Admission;
import io.github.resilienceomni.internal.util.Millis;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One stay in one state. A transition replaces the stage, which voids its timer and its leases.
 * Written under the state machine's lock; the final and volatile fields are read without it.
 */
final class Stage {
  final State state;
  final boolean admitsAll;
  final CallWindow window;
  final Symptoms symptoms;

  /** How often in a row the breaker has opened. */
  final int trips;

  final long since;

  /** OPEN: the first instant at which a probe may start. */
  Instant probeAt = Instant.MIN;

  /** OPEN: the same, rounded down. HALF_OPEN: the end of the latest lease. */
  volatile long blockedUntil = Millis.PAST;

  /** OPEN: its length. HALF_OPEN: the length of a lease. */
  long resetTimeout;

  /**
   * From when its deadline is only a guess; never, unless a profile's count tripped it. Set before
   * the stage is entered, so it too is read without the lock.
   */
  long guessFrom = Millis.NEVER;

  volatile int freeProbes;
  long leasedAt;

  /** HALF_OPEN: calls admitted before this are no probes. */
  long probesFrom;

  /** HALF_OPEN: calls admitted before this do not hold the latest lease. */
  long leaseholderFrom;

  /** METRICS_ONLY reports each exceeded rate once. */
  int reportedRates;

  @Nullable Future<?> timer;

  Stage(State state, CallWindow window, Symptoms symptoms, int trips, long since) {
    this.state = state;
    this.admitsAll =
        state == State.CLOSED || state == State.DISABLED || state == State.METRICS_ONLY;
    this.window = window;
    this.symptoms = symptoms;
    this.trips = trips;
    this.since = since;
  }

  Phase phase() {
    return switch (state) {
      case CLOSED -> symptoms.isDegraded() ? Phase.DEGRADED : Phase.CLOSED;
      case OPEN -> Phase.OPEN;
      case HALF_OPEN -> Phase.HALF_OPEN;
      case DISABLED -> Phase.DISABLED;
      case METRICS_ONLY -> Phase.METRICS_ONLY;
      case FORCED_OPEN -> Phase.FORCED_OPEN;
    };
  }

  BreakerStatus status(String name, Policy policy, long now) {
    long next = nextAdmission(now);
    boolean tripped = state == State.OPEN || state == State.HALF_OPEN;
    return new BreakerStatus(
        name,
        phase(),
        next == Millis.PAST,
        Millis.instant(next),
        symptoms.count.total(),
        trips,
        Duration.ofMillis(tripped ? resetTimeout : policy.resetTimeout(1, null)),
        Optional.ofNullable(symptoms.lastFailure()));
  }

  /** When a call will next be admitted, or {@link Millis#PAST} for now. */
  long nextAdmission(long now) {
    if (freeProbes > 0) {
      return Millis.PAST;
    }
    long until = blockedUntil;
    return now < until ? until : Millis.PAST;
  }

  /** Takes a probe. Those whose lease ran out with no outcome are handed out again. */
  boolean tryLease(long admittedAt, long now, int probes) {
    int free = freeProbes;
    if (free == 0 && now < blockedUntil) {
      return false;
    }
    if (free == 0) {
      free = Math.max(1, probes - window.calls());
    }
    // The caller read the clock before we did, and its outcome will bear that earlier time.
    leaseholderFrom = Admission.boundary(leasedAt, admittedAt);
    probesFrom = Math.min(probesFrom, admittedAt);
    leasedAt = admittedAt;
    blockedUntil = Millis.plus(now, resetTimeout);
    freeProbes = free - 1;
    return true;
  }

  boolean isOverdue(long admittedAt, long now) {
    return admittedAt < leaseholderFrom || (freeProbes == 0 && now > blockedUntil);
  }
}
