package io.github.resilienceomni.spring.internal.properties;

import io.github.resilienceomni.route.Strategy;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * A route. It has either targets or tiers. What is not set has the default of {@link
 * io.github.resilienceomni.route.RouteBuilder}.
 *
 * @param targets The targets, best first.
 * @param tiers Groups of targets of equal rank, best first.
 * @param maxAttempts The most attempts of one call.
 * @param maxFaults The most faults of one call; refusals do not count.
 * @param maxWait The longest that one call waits, in all, for a held target.
 * @param retryPause The pause before a call tries a target again.
 * @param steering Whether calls steer around trouble before a layer benches it.
 * @param lastResort Whether a call with nothing left may try a target that only a guess has
 *     benched.
 * @param attemptTimeout How long one attempt may take.
 * @param firstContentTimeout How long a stream may take to its first content.
 * @param idleTimeout How long a stream may be silent.
 */
public record RouteProperties(
    @DefaultValue List<TargetProperties> targets,
    @DefaultValue List<TierProperties> tiers,
    @Nullable Integer maxAttempts,
    @Nullable Integer maxFaults,
    @Nullable Duration maxWait,
    @Nullable Duration retryPause,
    @Nullable Boolean steering,
    @Nullable Boolean lastResort,
    @Nullable Duration attemptTimeout,
    @Nullable Duration firstContentTimeout,
    @Nullable Duration idleTimeout) {

  /**
   * Targets of equal rank.
   *
   * @param strategy How to choose among them: by default weighted if one has a weight, else
   *     fill-first.
   * @param targets The targets.
   */
  public record TierProperties(
      @Nullable Strategy strategy, @DefaultValue List<TargetProperties> targets) {}

  /**
   * One model on one connection.
   *
   * @param provider A declared provider.
   * @param connection One of its declared connections.
   * @param model The model's name at that provider.
   * @param weight Its share of a weighted tier's calls, by default 1.
   */
  public record TargetProperties(
      @Nullable String provider,
      @Nullable String connection,
      @Nullable String model,
      @Nullable Integer weight) {}
}
