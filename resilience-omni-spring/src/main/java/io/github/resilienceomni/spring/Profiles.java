package io.github.resilienceomni.spring;

import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.provider.KindThreshold;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.provider.ProfileBuilder;
import io.github.resilienceomni.spring.internal.properties.OmniProperties;
import io.github.resilienceomni.spring.internal.properties.ProviderProperties;
import io.github.resilienceomni.spring.internal.properties.Setting;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Turns properties into profiles. */
final class Profiles {
  private static final Map<String, Profile> BUILT_IN =
      Map.of("apikey", Profile.API_KEY, "oauth", Profile.OAUTH, "local", Profile.LOCAL);

  private final Map<String, ProviderProperties> named;
  private final Profile fallback;

  /** Checks every named profile, used or not. */
  Profiles(OmniProperties properties) {
    this.named = properties.profiles();
    named.forEach(
        (name, settings) -> {
          Setting at = path(name);
          if (BUILT_IN.containsKey(Setting.uniform(name))) {
            throw at.invalid("this is a built-in profile; give yours another name");
          }
          if (!settings.connections().isEmpty()) {
            throw at.child("connections").invalid("connections belong to a provider");
          }
          find(at, name, new HashSet<>());
        });
    this.fallback =
        find(Setting.ROOT.child("default-profile"), properties.defaultProfile(), new HashSet<>());
  }

  Profile fallback() {
    return fallback;
  }

  Profile of(Setting provider, ProviderProperties settings) {
    return derive(provider, settings, fallback, new HashSet<>());
  }

  private static Setting path(String profile) {
    return Setting.ROOT.child("profiles").key(profile);
  }

  private Profile find(Setting reference, String name, Set<String> visited) {
    String wanted = Setting.uniform(name);
    Profile builtIn = BUILT_IN.get(wanted);
    if (builtIn != null) {
      return builtIn;
    }
    if (!visited.add(wanted)) {
      throw reference.invalid("the profile '" + name + "' starts from itself");
    }
    for (var entry : named.entrySet()) {
      if (Setting.uniform(entry.getKey()).equals(wanted)) {
        return derive(path(entry.getKey()), entry.getValue(), Profile.API_KEY, visited);
      }
    }
    Set<String> known = new TreeSet<>(named.keySet());
    known.addAll(List.of("api-key", "oauth", "local"));
    throw reference.invalid("there is no profile '" + name + "'; there are " + known);
  }

  private Profile derive(
      Setting at, ProviderProperties settings, Profile otherwise, Set<String> visited) {
    String name = settings.profile();
    Profile base = name == null ? otherwise : find(at.child("profile"), name, visited);
    ProfileBuilder builder = base.toBuilder();
    at.apply("open-at", settings.openAt(), builder::openAt);
    at.apply("degraded-at", settings.degradedAt(), builder::degradedAt);
    at.apply("reset-timeout", settings.resetTimeout(), builder::resetTimeout);
    at.apply("reset-multiplier", settings.resetMultiplier(), builder::resetMultiplier);
    at.apply("max-reset-multiple", settings.maxResetMultiple(), builder::maxResetMultiple);
    at.apply("quiet-period", settings.quietPeriod(), builder::quietPeriod);
    at.apply("deduplication-window", settings.deduplicationWindow(), builder::deduplicationWindow);
    at.apply(
        "network-deduplication-window",
        settings.networkDeduplicationWindow(),
        builder::networkDeduplicationWindow);
    at.apply("recent-calls", settings.recentCalls(), builder::recentCalls);
    at.apply("minimum-recent-calls", settings.minimumRecentCalls(), builder::minimumRecentCalls);
    at.apply("degraded-rate", settings.degradedRate(), builder::degradedRate);
    at.apply("recovered-rate", settings.recoveredRate(), builder::recoveredRate);
    at.apply("base-cooldown", settings.baseCooldown(), builder::baseCooldown);
    at.apply("rate-limit-cooldown", settings.rateLimitCooldown(), builder::rateLimitCooldown);
    at.apply("max-backoff-steps", settings.maxBackoffSteps(), builder::maxBackoffSteps);
    at.apply("max-cooldown", settings.maxCooldown(), builder::maxCooldown);
    at.apply("quota-cooldown", settings.quotaCooldown(), builder::quotaCooldown);
    at.apply("max-quota-cooldown", settings.maxQuotaCooldown(), builder::maxQuotaCooldown);
    at.apply("access-cooldown", settings.accessCooldown(), builder::accessCooldown);
    at.apply("max-access-cooldown", settings.maxAccessCooldown(), builder::maxAccessCooldown);
    at.apply("min-stated-wait", settings.minStatedWait(), builder::minStatedWait);
    at.apply("max-stated-wait", settings.maxStatedWait(), builder::maxStatedWait);
    at.apply("trial-interval", settings.trialInterval(), builder::trialInterval);
    at.apply("jitter", settings.jitter(), builder::jitter);
    settings.thresholds().forEach((kind, given) -> addThreshold(at, builder, base, kind, given));
    return at.get(builder::build);
  }

  private static void addThreshold(
      Setting owner,
      ProfileBuilder builder,
      Profile base,
      FailureKind kind,
      ProviderProperties.Threshold given) {
    Setting at = owner.child("thresholds").child(Setting.dashed(kind));
    Optional<KindThreshold> inherited = Optional.ofNullable(base.thresholds().get(kind));
    int openAt =
        at.require(
            "open-at",
            Optional.ofNullable(given.openAt())
                .or(() -> inherited.map(KindThreshold::openAt))
                .orElse(null));
    Duration resetTimeout =
        Optional.ofNullable(given.resetTimeout())
            .or(() -> inherited.flatMap(KindThreshold::resetTimeout))
            .orElse(null);
    at.apply("open-at", openAt, count -> builder.threshold(kind, count));
    at.apply("reset-timeout", resetTimeout, wait -> builder.threshold(kind, openAt, wait));
  }
}
