package io.github.resilienceomni.lockout;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilienceomni.health.Hold;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.hold.HoldTable;
import io.github.resilienceomni.lockout.internal.Lockouts;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.provider.Target;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Holds one model on one connection after a refusal that concerns only that model, a fault that
 * states a wait, or a run of faults. Thread-safe.
 */
public interface ModelLockoutRegistry {

  /** Returns lockouts for use alone, with {@link Profile#API_KEY}. {@code Omni} offers settings. */
  static ModelLockoutRegistry ofDefaults() {
    return new Lockouts(new HoldTable(Context.standalone(Clock.systemUTC())));
  }

  /** Returns a target's lockout as a breaker, for {@code withCircuitBreaker}. */
  CircuitBreaker lockout(Target target);

  /**
   * The hold on a target, also through its quota group; of several, the one that blocks longest.
   */
  Optional<Hold> find(Target target);

  /**
   * Holds a target by hand. A deadline only moves later: to shorten one, release first.
   *
   * @param reason shown to people, so it must hold no secret; at most 500 characters
   * @throws IllegalArgumentException if the duration is negative, or a name is in use in other
   *     letter case
   */
  void hold(Target target, Duration duration, String reason);

  /** Ends the model's holds on the connection and its quota group, and forgets their levels. */
  void release(Target target);

  /** Ends all lockouts. */
  void releaseAll();

  /** The lockouts in force, in no order. */
  List<Hold> holds();

  /** The size of {@link #holds()}, without building it. */
  int count();
}
