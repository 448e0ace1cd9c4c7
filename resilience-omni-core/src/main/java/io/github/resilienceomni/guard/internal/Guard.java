package io.github.resilienceomni.guard.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilienceomni.breaker.internal.BreakerRegistry;
import io.github.resilienceomni.breaker.internal.ProviderBreaker;
import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.health.Explanation;
import io.github.resilienceomni.health.Layer;
import io.github.resilienceomni.internal.context.Fleet;
import io.github.resilienceomni.internal.hold.Gate;
import io.github.resilienceomni.internal.hold.HoldGate;
import io.github.resilienceomni.internal.hold.HoldTable;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.provider.Target;
import org.jspecify.annotations.Nullable;

/** The three layers of one target. It checks provider, connection and model, in that order. */
public final class Guard implements Gate {
  private final Target target;
  private final BreakerRegistry breakers;
  private final HoldGate cooldown;
  private final HoldGate lockout;
  private ProviderBreaker breaker;

  Guard(Target target, BreakerRegistry breakers, HoldTable holds) {
    this.target = target;
    this.breakers = breakers;
    this.breaker = breakers.provider(target.provider());
    this.cooldown = new HoldGate(holds, Fleet.Connection.of(target), null);
    this.lockout = HoldGate.lockout(holds, target);
  }

  public Target target() {
    return target;
  }

  ProviderBreaker breaker() {
    ProviderBreaker known = breaker;
    if (known.isRetired()) {
      known = breakers.provider(target.provider());
      breaker = known;
    }
    return known;
  }

  HoldGate cooldown() {
    return cooldown;
  }

  HoldGate lockout() {
    return lockout;
  }

  @Override
  public boolean isClear() {
    return breaker().isClear() && cooldown.isClear() && lockout.isClear();
  }

  /** Whether a call can go ahead, and succeed, without anyone reading the clock. */
  public boolean needsNoClock() {
    return isClear() && !breaker().needsDurations();
  }

  public boolean isProviderBlocked(long now) {
    return breaker().blockedUntil(now) != Millis.PAST;
  }

  public boolean isDegraded(long now) {
    return breaker().isDegraded(now);
  }

  @Override
  public long blockedUntil(long now) {
    return Math.max(
        breaker().blockedUntil(now),
        Math.max(cooldown.blockedUntil(now), lockout.blockedUntil(now)));
  }

  /** Until when it is certain to reject, unless the context announces relief. */
  public long restsUntil(long now) {
    return Math.max(breaker().blockedUntil(now), heldUntil(now));
  }

  /**
   * Whether it rejects calls on somebody's word: a stated wait, an operator, or a rule of the
   * user's. Any other deadline is our own guess.
   */
  public boolean isFirm(long now) {
    return breaker().isFirm(now) || cooldown.isFirm(now) || lockout.isFirm(now);
  }

  public boolean wasRefusedItsKeyBefore(long time) {
    return cooldown.hasAuthHoldFromBefore(time);
  }

  /** Ends the guesses that were made before a call began which has now succeeded. */
  public void disprove(long startedAt, long now) {
    lockout.disprove(startedAt, now);
    cooldown.disprove(startedAt, now);
    breaker().disprove(startedAt);
  }

  long heldUntil(long now) {
    return Math.max(cooldown.heldUntil(now), lockout.heldUntil(now));
  }

  @Override
  public boolean isOnTrial(long now) {
    State state = breaker().getState();
    return state == State.HALF_OPEN
        || (state == State.OPEN && breaker().blockedUntil(now) == Millis.PAST)
        || cooldown.isOnTrial(now)
        || lockout.isOnTrial(now);
  }

  @Override
  public @Nullable Layer tryAcquire(long now) {
    ProviderBreaker provider = breaker();
    // Look before taking, so that a held target does not start a probe that it cannot make.
    if (provider.blockedUntil(now) == Millis.PAST) {
      if (cooldown.blockedUntil(now) != Millis.PAST) {
        return Layer.CONNECTION;
      }
      if (lockout.blockedUntil(now) != Millis.PAST) {
        return Layer.MODEL;
      }
    }
    if (!provider.tryAcquire(now)) {
      return Layer.PROVIDER;
    }
    Layer refusing = cooldown.tryAcquire(now);
    if (refusing == null) {
      refusing = lockout.tryAcquire(now);
      if (refusing != null) {
        cooldown.release(now);
      }
    }
    if (refusing != null) {
      provider.release(now);
    }
    return refusing;
  }

  @Override
  public void release(long admittedAt) {
    breaker().release(admittedAt);
    cooldown.release(admittedAt);
    lockout.release(admittedAt);
  }

  @Override
  public void onSuccess(long admittedAt, long nanos) {
    lockout.onSuccess(admittedAt, nanos);
    cooldown.onSuccess(admittedAt, nanos);
    breaker().recordSuccess(admittedAt, nanos);
  }

  @Override
  public void onFailure(
      Failure failure, @Nullable Object outcome, long admittedAt, long nanos, long now) {
    // Holds first: a probe that is freed before its target is held would go to that same target.
    lockout.onFailure(failure, outcome, admittedAt, nanos, now);
    cooldown.onFailure(failure, outcome, admittedAt, nanos, now);
    breaker().recordFailure(failure, outcome, target.connection(), admittedAt, nanos);
  }

  public Explanation explain(long now) {
    return Explanations.of(target, breaker().getStatus(), cooldown, lockout, now);
  }
}
