package io.github.resilienceomni.spring.internal.properties;

import io.github.resilienceomni.failure.FailureKind;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * A provider or, without connections, a named profile. What is not set comes from the profile.
 *
 * @param profile The profile to start from: api-key, oauth, local, or one of your own.
 * @param connections The keys or accounts, by alias.
 * @param thresholds The kinds of failure that have their own rule for opening the breaker.
 * @param degradedAt How many counted failures in a row make the breaker DEGRADED.
 * @param openAt How many provider faults in a row open the breaker.
 * @param resetTimeout How long the first trip keeps the breaker open.
 * @param resetMultiplier What each failed probe multiplies the reset timeout by.
 * @param maxResetMultiple The largest multiple of the reset timeout.
 * @param quietPeriod How long without a failure until a count or a back-off level is forgotten.
 * @param deduplicationWindow How long after a counted failure that connection's next ones go
 *     uncounted.
 * @param networkDeduplicationWindow How long after a counted network error the provider's next ones
 *     go uncounted.
 * @param recentCalls How many of the latest calls the rates for DEGRADED are taken over.
 * @param minimumRecentCalls How many calls it takes before a rate can start DEGRADED.
 * @param degradedRate The percentage of faults at which DEGRADED starts.
 * @param recoveredRate The percentage of faults below which DEGRADED ends.
 * @param baseCooldown The first hold after a rate limit that states no wait, or a run of faults.
 * @param rateLimitCooldown The first hold after a rate limit, if not the base cooldown.
 * @param maxBackoffSteps How often a rate limit's hold may double.
 * @param maxCooldown The longest that doubling makes a rate limit's hold.
 * @param quotaCooldown The first hold after a spent quota that states no wait.
 * @param maxQuotaCooldown The longest that doubling makes a spent quota's hold.
 * @param accessCooldown The first hold after AUTH, BILLING or MODEL_UNAVAILABLE.
 * @param maxAccessCooldown The longest that doubling makes the access cooldown.
 * @param minStatedWait The shortest hold that a stated wait gives.
 * @param maxStatedWait The longest hold that a stated wait gives.
 * @param trialInterval How often a trial call checks that a long stated wait still holds.
 * @param jitter Whether waits are lengthened at random, by at most 10%.
 */
public record ProviderProperties(
    @Nullable String profile,
    @DefaultValue Map<String, Connection> connections,
    @DefaultValue Map<FailureKind, Threshold> thresholds,
    @Nullable Integer degradedAt,
    @Nullable Integer openAt,
    @Nullable Duration resetTimeout,
    @Nullable Double resetMultiplier,
    @Nullable Double maxResetMultiple,
    @Nullable Duration quietPeriod,
    @Nullable Duration deduplicationWindow,
    @Nullable Duration networkDeduplicationWindow,
    @Nullable Integer recentCalls,
    @Nullable Integer minimumRecentCalls,
    @Nullable Integer degradedRate,
    @Nullable Integer recoveredRate,
    @Nullable Duration baseCooldown,
    @Nullable Duration rateLimitCooldown,
    @Nullable Integer maxBackoffSteps,
    @Nullable Duration maxCooldown,
    @Nullable Duration quotaCooldown,
    @Nullable Duration maxQuotaCooldown,
    @Nullable Duration accessCooldown,
    @Nullable Duration maxAccessCooldown,
    @Nullable Duration minStatedWait,
    @Nullable Duration maxStatedWait,
    @Nullable Duration trialInterval,
    @Nullable Boolean jitter) {

  /**
   * A key or account. Its secret stays with the client that makes the calls.
   *
   * @param quotaGroup The organisation or project whose limits it shares with other connections.
   */
  public record Connection(@Nullable String quotaGroup) {}

  /**
   * One kind's rule for opening the breaker.
   *
   * @param openAt How many such failures in a row open it; 1 opens at once.
   * @param resetTimeout How long it then stays open, if not for the profile's reset timeout.
   */
  public record Threshold(@Nullable Integer openAt, @Nullable Duration resetTimeout) {}
}
