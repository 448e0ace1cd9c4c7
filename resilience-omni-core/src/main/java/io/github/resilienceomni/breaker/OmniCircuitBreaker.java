package io.github.resilienceomni.breaker;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilienceomni.breaker.internal.ProviderBreaker;
import io.github.resilienceomni.health.BreakerStatus;
import io.github.resilienceomni.health.OmniEvent;
import io.github.resilienceomni.health.Phase;
import io.github.resilienceomni.health.Subscription;
import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.provider.Profile;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A Resilience4j circuit breaker that also has a {@link Phase#DEGRADED} phase and leases its
 * probes. Thread-safe.
 *
 * <p>With only a {@link CircuitBreakerConfig} it decides as the stock breaker does. With a {@link
 * Profile} it classifies each outcome and counts only the provider's own faults.
 */
public interface OmniCircuitBreaker extends CircuitBreaker {

  /** Returns a breaker that decides as the stock one does with its default config. */
  static OmniCircuitBreaker ofDefaults(String name) {
    return of(name, CircuitBreakerConfig.ofDefaults());
  }

  /** Returns a breaker that decides as the stock one does. */
  static OmniCircuitBreaker of(String name, CircuitBreakerConfig config) {
    return of(name, config, Map.of());
  }

  /** Returns a breaker that decides as the stock one does, with tags for its meters. */
  static OmniCircuitBreaker of(String name, CircuitBreakerConfig config, Map<String, String> tags) {
    return new ProviderBreaker(name, Require.present("config", config), null, tags, null);
  }

  /** Returns a breaker that counts the provider's faults in a row. */
  static OmniCircuitBreaker of(String name, Profile profile) {
    return new ProviderBreaker(name, null, Require.present("profile", profile), Map.of(), null);
  }

  /**
   * Returns a breaker that counts the provider's faults in a row, and that also opens at the
   * config's failure and slow-call rates. The profile gives the waits, and the config the clock.
   */
  static OmniCircuitBreaker of(String name, Profile profile, CircuitBreakerConfig config) {
    return new ProviderBreaker(
        name,
        Require.present("config", config),
        Require.present("profile", profile),
        Map.of(),
        null);
  }

  /** The same as {@link #getState()}, but {@code DEGRADED} where that says {@code CLOSED}. */
  Phase getPhase();

  /** A snapshot, which spends no probe. */
  BreakerStatus getStatus();

  /** The profile; empty if it decides by its config alone. */
  Optional<Profile> getProfile();

  /**
   * Listens to changes of phase, which the stock events cannot carry. The listener runs outside any
   * lock; what it throws is logged.
   */
  Subscription onPhaseChange(Consumer<? super OmniEvent.PhaseChanged> listener);
}
