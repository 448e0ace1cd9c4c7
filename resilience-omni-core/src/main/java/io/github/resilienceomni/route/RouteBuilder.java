package io.github.resilienceomni.route;

import io.github.resilienceomni.provider.Target;
import java.time.Duration;
import java.util.List;

/**
 * Builds a {@link Route}. Each method throws an {@link IllegalArgumentException} that names the
 * setting if the value is out of range. Not thread-safe.
 */
public interface RouteBuilder {

  /** Adds a tier below those added before. */
  RouteBuilder tier(Tier tier);

  /** Adds a tier for each target. */
  default RouteBuilder targets(List<Target> targets) {
    Tier.eachAlone(targets).forEach(this::tier);
    return this;
  }

  /** The most attempts of one call, up to 100. Default: 10. */
  RouteBuilder maxAttempts(int maxAttempts);

  /** The most faults of one call; refusals are quick, and do not count. Default: 3. */
  RouteBuilder maxFaults(int maxFaults);

  /** The longest that one call waits, in all, for a held target. Default: 2 s. */
  RouteBuilder maxWait(Duration maxWait);

  /** The pause before a call tries a target again; it doubles each time. Default: 200 ms. */
  RouteBuilder retryPause(Duration retryPause);

  /**
   * Ends an attempt that takes longer, as a {@code TIMEOUT}. Streams have their own two timeouts.
   * Default: none, which leaves it to the client's timeout.
   */
  RouteBuilder attemptTimeout(Duration attemptTimeout);

  /** How long a stream may take to its first content. Default: 10 min, as in the official SDKs. */
  RouteBuilder firstContentTimeout(Duration firstContentTimeout);

  /** How long a stream may be silent while an item is wanted. Default: 5 min. */
  RouteBuilder idleTimeout(Duration idleTimeout);

  /**
   * Whether calls steer around trouble before any layer benches it: they prefer other targets to
   * one that keeps faulting or has gone silent, and keep under a rate limit that they have met.
   * Default: on.
   */
  RouteBuilder steering(boolean steering);

  /**
   * Whether a call that has nothing left may try a target that is benched only on our own guess:
   * after faults, or after a refusal that stated no wait. While a provider stays down, that is one
   * attempt in a quarter of its {@code baseCooldown}. Stated waits, your own thresholds and
   * cooldowns, and an operator's holds always stand. A {@link #maxWait} of zero switches it off
   * too. Default: on.
   */
  RouteBuilder lastResort(boolean lastResort);

  /**
   * Returns the route, which {@code Omni.routes()} then lists.
   *
   * @throws IllegalArgumentException if there is no target, one appears twice, or the name is taken
   */
  Route build();
}
