package io.github.resilienceomni.breaker;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.core.RegistryStore;
import io.github.resilience4j.core.registry.InMemoryRegistryStore;
import io.github.resilience4j.core.registry.RegistryEventConsumer;
import io.github.resilienceomni.breaker.internal.BreakerRegistry;
import io.github.resilienceomni.health.BreakerStatus;
import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.provider.Profile;
import java.util.List;
import java.util.Map;

/**
 * A drop-in for Resilience4j's registry, with the same factory methods. Every breaker that it
 * creates is an {@link OmniCircuitBreaker}. Thread-safe.
 */
public interface OmniCircuitBreakerRegistry extends CircuitBreakerRegistry {

  /** Returns a registry whose default config is Resilience4j's. */
  static OmniCircuitBreakerRegistry ofDefaults() {
    return of(Map.of());
  }

  /** Returns a registry with this default config. */
  static OmniCircuitBreakerRegistry of(CircuitBreakerConfig config) {
    return of(config, List.of());
  }

  /** Returns a registry with this default config, and a consumer of its events. */
  static OmniCircuitBreakerRegistry of(
      CircuitBreakerConfig config, RegistryEventConsumer<CircuitBreaker> consumer) {
    return of(config, List.of(consumer));
  }

  /** Returns a registry with this default config, and consumers of its events. */
  static OmniCircuitBreakerRegistry of(
      CircuitBreakerConfig config, List<RegistryEventConsumer<CircuitBreaker>> consumers) {
    return of(Map.of("default", Require.present("config", config)), consumers);
  }

  /** Returns a registry with shared configs, of which the one named "default" is the default. */
  static OmniCircuitBreakerRegistry of(Map<String, CircuitBreakerConfig> configs) {
    return of(configs, Map.of());
  }

  /** Returns a registry with shared configs, and tags for every breaker. */
  static OmniCircuitBreakerRegistry of(
      Map<String, CircuitBreakerConfig> configs, Map<String, String> tags) {
    return of(configs, List.of(), tags, new InMemoryRegistryStore<>());
  }

  /** Returns a registry with shared configs, and a consumer of its events. */
  static OmniCircuitBreakerRegistry of(
      Map<String, CircuitBreakerConfig> configs, RegistryEventConsumer<CircuitBreaker> consumer) {
    return of(configs, List.of(consumer));
  }

  /** Returns a registry with shared configs, a consumer of its events, and tags. */
  static OmniCircuitBreakerRegistry of(
      Map<String, CircuitBreakerConfig> configs,
      RegistryEventConsumer<CircuitBreaker> consumer,
      Map<String, String> tags) {
    return of(configs, List.of(consumer), tags, new InMemoryRegistryStore<>());
  }

  /** Returns a registry with shared configs, and consumers of its events. */
  static OmniCircuitBreakerRegistry of(
      Map<String, CircuitBreakerConfig> configs,
      List<RegistryEventConsumer<CircuitBreaker>> consumers) {
    return of(configs, consumers, Map.of(), new InMemoryRegistryStore<>());
  }

  /** Returns a registry with everything that {@code CircuitBreakerRegistry.custom()} can set. */
  static OmniCircuitBreakerRegistry of(
      Map<String, CircuitBreakerConfig> configs,
      List<RegistryEventConsumer<CircuitBreaker>> consumers,
      Map<String, String> tags,
      RegistryStore<CircuitBreaker> store) {
    return new BreakerRegistry(configs, consumers, tags, store);
  }

  /**
   * Returns a provider's breaker, the one that guards and routes use. It has the provider's
   * declared profile, or else {@link Profile#API_KEY}.
   *
   * @throws IllegalArgumentException if a provider in use has that name in other letter case
   * @throws IllegalStateException if another kind of breaker was put under that name
   */
  OmniCircuitBreaker provider(String name);

  /** Snapshots of all our breakers, sorted by name. */
  List<BreakerStatus> statuses();

  /** Closes every breaker and forgets its failures. */
  void resetAll();
}
