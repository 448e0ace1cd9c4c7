package io.github.resilienceomni.internal.hold;

import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.provider.Profile;
import java.time.Duration;
import java.util.Optional;

/** What a failure does to a record: how long it holds, and when it leaves things as they are. */
final class Backoff {
  private final Profile profile;
  private final Context context;
  private final long memory;

  Backoff(Profile profile, Context context) {
    this.profile = profile;
    this.context = context;
    this.memory = Millis.of(profile.quietPeriod());
  }

  HoldState after(HoldState before, Failure failure, long admittedAt, long now) {
    FailureKind kind = failure.kind();
    boolean fresh = before.isFresh(admittedAt, now);
    boolean sameLadder = kind == before.kind() || (kind.isFault() && before.kind().isFault());
    int level = sameLadder ? before.level() : 0;
    int faults = !fresh ? before.faultsInRow() : kind.isFault() ? before.faultsInRow() + 1 : 0;
    HoldState counted =
        before.counted(faults, kind == FailureKind.NETWORK, Millis.plus(now, memory));

    Optional<Duration> stated = failure.retryAfter();
    if (stated.isPresent()) {
      long wait =
          Math.max(
              Millis.of(profile.minStatedWait()),
              Math.min(Millis.of(stated.get()), Millis.of(profile.maxStatedWait())));
      long until = Millis.plus(now, wait);
      return extend(counted, failure, until, nextTrial(now), level, fresh, now).firmUntil(until);
    }
    boolean steps = kind.isFault() ? fresh && faults >= profile.openAt() : fresh || !sameLadder;
    if (!steps) {
      return counted.released(admittedAt);
    }
    long until = Millis.plus(now, context.withJitter(rung(kind, level), profile));
    HoldState held = extend(counted, failure, until, Millis.NEVER, level + 1, fresh, now);
    return isUsersOwn(kind) ? held.firmUntil(until) : held;
  }

  /** A cooldown that the user has set for a refusal is their word, not our guess. */
  private boolean isUsersOwn(FailureKind kind) {
    return switch (kind) {
      case RATE_LIMIT -> !profile.rateLimitCooldown().equals(profile.baseCooldown());
      case QUOTA_EXHAUSTED -> !profile.quotaCooldown().equals(Profile.API_KEY.quotaCooldown());
      case AUTH, BILLING, MODEL_UNAVAILABLE ->
          !profile.accessCooldown().equals(Profile.API_KEY.accessCooldown());
      default -> false;
    };
  }

  private HoldState extend(
      HoldState state,
      Failure failure,
      long until,
      long trialAt,
      int level,
      boolean fresh,
      long now) {
    if (until > state.until() || state.ended()) {
      return state.held(
          failure.kind(), failure.reason(), until, Math.min(until, trialAt), level, now, memory);
    }
    if (!fresh) {
      return state;
    }
    // A trial found that a long wait still holds.
    return state.held(
        state.kind(),
        state.reason(),
        state.until(),
        Math.min(state.until(), nextTrial(now)),
        state.level(),
        now,
        memory);
  }

  private long nextTrial(long now) {
    return Millis.plus(now, Millis.of(profile.trialInterval()));
  }

  private long rung(FailureKind kind, int stepsTaken) {
    return switch (kind) {
      case RATE_LIMIT ->
          doubled(
              profile.rateLimitCooldown(),
              Math.min(stepsTaken, profile.maxBackoffSteps()),
              profile.maxCooldown());
      case QUOTA_EXHAUSTED ->
          doubled(profile.quotaCooldown(), stepsTaken, profile.maxQuotaCooldown());
      case AUTH, BILLING, MODEL_UNAVAILABLE ->
          doubled(profile.accessCooldown(), stepsTaken, profile.maxAccessCooldown());
      default -> doubled(profile.baseCooldown(), stepsTaken, profile.resetTimeout());
    };
  }

  /** The cap limits the doubling, and never cuts the first hold that the user asked for. */
  private static long doubled(Duration first, int times, Duration cap) {
    long base = Millis.of(first);
    return Math.max(base, Math.min((long) Math.scalb((double) base, times), Millis.of(cap)));
  }
}
