package io.github.resilienceomni.cooldown;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilienceomni.cooldown.internal.Cooldowns;
import io.github.resilienceomni.health.Hold;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.hold.HoldTable;
import io.github.resilienceomni.provider.Profile;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Holds a connection after a refusal that concerns the whole key: a rate limit, a spent quota, a
 * dead secret or an empty account. Thread-safe.
 */
public interface ConnectionCooldownRegistry {

  /**
   * Returns cooldowns for use alone, with {@link Profile#API_KEY}. {@code Omni} offers settings.
   */
  static ConnectionCooldownRegistry ofDefaults() {
    return new Cooldowns(new HoldTable(Context.standalone(Clock.systemUTC())));
  }

  /** Returns a connection's cooldown as a breaker, for {@code withCircuitBreaker}. */
  CircuitBreaker cooldown(String provider, String connection);

  /** The hold on a connection or on its quota group; of several, the one that blocks longest. */
  Optional<Hold> find(String provider, String connection);

  /**
   * Holds a connection by hand. A deadline only moves later: to shorten one, release first.
   *
   * @param reason shown to people, so it must hold no secret; at most 500 characters
   * @throws IllegalArgumentException if the duration is negative, or a name is in use in other
   *     letter case
   */
  void hold(String provider, String connection, Duration duration, String reason);

  /** Ends the holds on a connection and on its quota group, and forgets their back-off levels. */
  void release(String provider, String connection);

  /** Ends all cooldowns. */
  void releaseAll();

  /** The cooldowns in force, in no order. */
  List<Hold> holds();

  /** The size of {@link #holds()}, without building it. */
  int count();
}
