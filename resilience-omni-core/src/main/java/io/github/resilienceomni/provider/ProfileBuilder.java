package io.github.resilienceomni.provider;

import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.internal.util.Require;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Builds a {@link Profile}. The defaults named here are those of {@link Profile#API_KEY}. Each
 * method throws an {@link IllegalArgumentException} that names the setting if the value is out of
 * range. Not thread-safe.
 */
public final class ProfileBuilder {
  private final ProfileSettings settings;
  private boolean degradedAtIsSet;

  ProfileBuilder(ProfileSettings settings) {
    this.settings = settings;
  }

  /**
   * How many counted failures in a row make the breaker DEGRADED. Default: 3, or {@link #openAt} if
   * that is less.
   */
  public ProfileBuilder degradedAt(int degradedAt) {
    settings.degradedAt = Require.atLeast("degradedAt", degradedAt, 1);
    degradedAtIsSet = true;
    return this;
  }

  /**
   * How many provider faults in a row open the breaker, and how many faults lock one target.
   * Default: 5.
   */
  public ProfileBuilder openAt(int openAt) {
    settings.openAt = Require.atLeast("openAt", openAt, 1);
    return this;
  }

  /**
   * How long the first trip keeps the breaker open, and how long a probe or trial is leased.
   * Default: 30 s.
   */
  public ProfileBuilder resetTimeout(Duration resetTimeout) {
    settings.resetTimeout = Require.positive("resetTimeout", resetTimeout);
    return this;
  }

  /** What each failed probe multiplies the reset timeout by. Default: 2. */
  public ProfileBuilder resetMultiplier(double resetMultiplier) {
    settings.resetMultiplier = Require.atLeast("resetMultiplier", resetMultiplier, 1.0);
    return this;
  }

  /** The largest multiple of the reset timeout. Default: 4. */
  public ProfileBuilder maxResetMultiple(double maxResetMultiple) {
    settings.maxResetMultiple = Require.atLeast("maxResetMultiple", maxResetMultiple, 1.0);
    return this;
  }

  /**
   * How long without a failure until a count, or an ended hold's level, is forgotten. Default: 10
   * min.
   */
  public ProfileBuilder quietPeriod(Duration quietPeriod) {
    settings.quietPeriod = Require.positive("quietPeriod", quietPeriod);
    return this;
  }

  /** How long after a counted failure that connection's next ones go uncounted. Default: 5 s. */
  public ProfileBuilder deduplicationWindow(Duration deduplicationWindow) {
    settings.deduplicationWindow = Require.notNegative("deduplicationWindow", deduplicationWindow);
    return this;
  }

  /**
   * How long after a counted network error the provider's next ones go uncounted. Default: 10 s.
   */
  public ProfileBuilder networkDeduplicationWindow(Duration networkDeduplicationWindow) {
    settings.networkDeduplicationWindow =
        Require.notNegative("networkDeduplicationWindow", networkDeduplicationWindow);
    return this;
  }

  /**
   * How many of the latest calls, at most 64, the rates for DEGRADED are taken over. Default: 20.
   */
  public ProfileBuilder recentCalls(int recentCalls) {
    settings.recentCalls = Require.between("recentCalls", recentCalls, 1, Long.SIZE);
    return this;
  }

  /** How many calls it takes before a rate can start DEGRADED. Default: 10. */
  public ProfileBuilder minimumRecentCalls(int minimumRecentCalls) {
    settings.minimumRecentCalls = Require.atLeast("minimumRecentCalls", minimumRecentCalls, 1);
    return this;
  }

  /** The percentage of faults among the recent calls at which DEGRADED starts. Default: 25. */
  public ProfileBuilder degradedRate(int degradedRate) {
    settings.degradedRate = Require.between("degradedRate", degradedRate, 1, 100);
    return this;
  }

  /** The percentage of faults among the recent calls below which DEGRADED ends. Default: 10. */
  public ProfileBuilder recoveredRate(int recoveredRate) {
    settings.recoveredRate = Require.between("recoveredRate", recoveredRate, 1, 100);
    return this;
  }

  /**
   * The first hold after a rate limit that states no wait, or after a run of faults. Default: 3 s.
   */
  public ProfileBuilder baseCooldown(Duration baseCooldown) {
    settings.baseCooldown = Require.positive("baseCooldown", baseCooldown);
    return this;
  }

  /** How often a rate limit's hold may double. Default: 5. */
  public ProfileBuilder maxBackoffSteps(int maxBackoffSteps) {
    settings.maxBackoffSteps = Require.atLeast("maxBackoffSteps", maxBackoffSteps, 0);
    return this;
  }

  /** The longest that doubling makes a rate limit's hold. Default: 30 min. */
  public ProfileBuilder maxCooldown(Duration maxCooldown) {
    settings.maxCooldown = Require.positive("maxCooldown", maxCooldown);
    return this;
  }

  /** The first hold after a spent quota that states no wait. Default: 5 min. */
  public ProfileBuilder quotaCooldown(Duration quotaCooldown) {
    settings.quotaCooldown = Require.positive("quotaCooldown", quotaCooldown);
    return this;
  }

  /** The longest that doubling makes a spent quota's hold. Default: 1 h. */
  public ProfileBuilder maxQuotaCooldown(Duration maxQuotaCooldown) {
    settings.maxQuotaCooldown = Require.positive("maxQuotaCooldown", maxQuotaCooldown);
    return this;
  }

  /**
   * The first hold after {@code AUTH}, {@code BILLING} or {@code MODEL_UNAVAILABLE}. Default: 30 s.
   */
  public ProfileBuilder accessCooldown(Duration accessCooldown) {
    settings.accessCooldown = Require.positive("accessCooldown", accessCooldown);
    return this;
  }

  /** The longest that doubling makes the access cooldown. Default: 30 min. */
  public ProfileBuilder maxAccessCooldown(Duration maxAccessCooldown) {
    settings.maxAccessCooldown = Require.positive("maxAccessCooldown", maxAccessCooldown);
    return this;
  }

  /** The shortest hold that a stated wait gives. Default: 100 ms. */
  public ProfileBuilder minStatedWait(Duration minStatedWait) {
    settings.minStatedWait = Require.positive("minStatedWait", minStatedWait);
    return this;
  }

  /** The longest hold that a stated wait gives. Default: 35 days. */
  public ProfileBuilder maxStatedWait(Duration maxStatedWait) {
    settings.maxStatedWait = Require.positive("maxStatedWait", maxStatedWait);
    return this;
  }

  /** How often a trial call checks that a long stated wait still holds. Default: 1 h. */
  public ProfileBuilder trialInterval(Duration trialInterval) {
    settings.trialInterval = Require.positive("trialInterval", trialInterval);
    return this;
  }

  /**
   * Whether reset timeouts and back-off holds are lengthened at random, by at most 10%. Default:
   * on.
   */
  public ProfileBuilder jitter(boolean jitter) {
    settings.jitter = jitter;
    return this;
  }

  /** The first hold after a rate limit that states no wait. Default: the base cooldown. */
  public ProfileBuilder rateLimitCooldown(Duration rateLimitCooldown) {
    settings.rateLimitCooldown = Require.positive("rateLimitCooldown", rateLimitCooldown);
    return this;
  }

  /**
   * Gives a kind a count of its own at which the breaker opens; 1 opens at once. Without one, a
   * refusal never counts against the provider. A neutral kind can have none.
   */
  public ProfileBuilder threshold(FailureKind kind, int openAt) {
    return threshold(kind, new KindThreshold(openAt, Optional.empty()));
  }

  /** Gives a kind a count and a reset timeout of its own. Failed probes lengthen that one too. */
  public ProfileBuilder threshold(FailureKind kind, int openAt, Duration resetTimeout) {
    return threshold(
        kind,
        new KindThreshold(openAt, Optional.of(Require.present("resetTimeout", resetTimeout))));
  }

  private ProfileBuilder threshold(FailureKind kind, KindThreshold threshold) {
    if (Require.present("kind", kind).isNeutral()) {
      // Otherwise one caller's bad requests could open the provider for everyone.
      throw new IllegalArgumentException(
          "threshold: "
              + kind
              + " is neutral and says nothing about a provider."
              + " To count such a failure, have the classifier call it a fault");
    }
    Map<FailureKind, KindThreshold> thresholds = new HashMap<>(settings.thresholds);
    thresholds.put(kind, threshold);
    settings.thresholds = Map.copyOf(thresholds);
    return this;
  }

  /**
   * Returns the profile.
   *
   * @throws IllegalArgumentException if two settings conflict, as {@code degradedAt} above {@code
   *     openAt} does
   */
  public Profile build() {
    ProfileSettings built = settings.copy();
    if (!degradedAtIsSet) {
      built.degradedAt = Math.min(built.degradedAt, built.openAt);
    }
    Require.notAbove("degradedAt", built.degradedAt, "openAt", built.openAt);
    Require.notAbove(
        "minimumRecentCalls", settings.minimumRecentCalls, "recentCalls", settings.recentCalls);
    Require.notAbove(
        "recoveredRate", settings.recoveredRate, "degradedRate", settings.degradedRate);
    Require.notAbove(
        "minStatedWait", settings.minStatedWait, "maxStatedWait", settings.maxStatedWait);
    return new Profile(built);
  }
}
