package io.github.resilienceomni.breaker.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.failure.FailureScope;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.provider.KindThreshold;
import io.github.resilienceomni.provider.Profile;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The numbers that a breaker decides by: its profile's, or without one its config's. */
final class Policy {
  static final CircuitBreakerConfig STOCK_DEFAULTS = CircuitBreakerConfig.ofDefaults();

  final CircuitBreakerConfig config;
  final @Nullable Profile profile;
  final Context context;

  /** Whether the user gave the config, so that its rates may open the breaker. */
  final boolean hasOwnConfig;

  /** The source of DEGRADED's window and of the quiet period, also without a profile. */
  final Profile tuning;

  final float degradedRate;
  final float recoveredRate;
  final long slowNanos;
  final boolean hasOwnTimestamps;
  final boolean hasResultRules;

  Policy(
      @Nullable CircuitBreakerConfig config, @Nullable Profile profile, @Nullable Context context) {
    this.config = config == null ? STOCK_DEFAULTS : config;
    this.profile = profile;
    this.context = context == null ? Context.standalone(this.config.getClock()) : context;
    this.hasOwnConfig = config != null;
    this.slowNanos = TimeUnit.NANOSECONDS.convert(this.config.getSlowCallDurationThreshold());
    this.hasOwnTimestamps = differs(this.config, CircuitBreakerConfig::getCurrentTimestampFunction);
    this.hasResultRules =
        differs(this.config, CircuitBreakerConfig::getRecordResultPredicate)
            || differs(this.config, CircuitBreakerConfig::getTransitionOnResult);
    this.tuning = profile == null ? Profile.API_KEY : profile;
    this.degradedRate =
        profile == null ? this.config.getFailureRateThreshold() / 2 : profile.degradedRate();
    // A low threshold scales the way out too, or DEGRADED would end above where it starts.
    this.recoveredRate =
        Math.min(
            tuning.recoveredRate(), degradedRate * tuning.recoveredRate() / tuning.degradedRate());
  }

  private static boolean differs(
      CircuitBreakerConfig config, Function<CircuitBreakerConfig, Object> setting) {
    return !setting.apply(config).equals(setting.apply(STOCK_DEFAULTS));
  }

  /** Whether it decides by that very config. */
  boolean follows(CircuitBreakerConfig other) {
    return hasOwnConfig && config.equals(other);
  }

  /** For a provider, which keeps any config but its registry's default. */
  Policy serving(Profile newProfile, Context newContext, CircuitBreakerConfig registryDefault) {
    return new Policy(
        hasOwnConfig && !follows(registryDefault) ? config : null, newProfile, newContext);
  }

  /** The wait of the given trip in a row, counted from 1. */
  long resetTimeout(int trip, @Nullable FailureKind cause) {
    if (profile == null) {
      return config.getWaitIntervalFunctionInOpenState().apply(Math.max(1, trip));
    }
    KindThreshold own = cause == null ? null : profile.thresholds().get(cause);
    Duration base =
        own == null ? profile.resetTimeout() : own.resetTimeout().orElse(profile.resetTimeout());
    double multiple = Math.pow(profile.resetMultiplier(), Math.max(1, trip) - 1.0);
    return (long) (Millis.of(base) * Math.min(multiple, profile.maxResetMultiple()));
  }

  long withJitter(long wait) {
    return profile == null ? wait : context.withJitter(wait, profile);
  }

  int probes() {
    return profile == null ? config.getPermittedNumberOfCallsInHalfOpenState() : 1;
  }

  /** Whether a failure is the provider's. */
  boolean counts(Failure failure) {
    return failure.kind().isFault()
        ? failure.scope() == FailureScope.PROVIDER
        : hasOwnThreshold(failure.kind());
  }

  boolean hasOwnThreshold(FailureKind kind) {
    return tuning.thresholds().containsKey(kind);
  }

  boolean failsTooOften(CallWindow window) {
    return hasOwnConfig && window.rate(CallWindow.FAILED) >= config.getFailureRateThreshold();
  }

  boolean isSlowTooOften(CallWindow window) {
    return hasOwnConfig && window.rate(CallWindow.SLOW) >= config.getSlowCallRateThreshold();
  }

  boolean exceedsRates(CallWindow window) {
    return failsTooOften(window) || isSlowTooOften(window);
  }
}
