package io.github.resilienceomni.spring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.health.HealthMatrix.ConnectionHealth;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.route.RouteBuilder;
import io.github.resilienceomni.route.Strategy;
import io.github.resilienceomni.route.Tier;
import io.github.resilienceomni.spring.internal.properties.OmniProperties;
import io.github.resilienceomni.spring.internal.properties.RouteProperties;
import io.github.resilienceomni.spring.internal.properties.RouteProperties.TargetProperties;
import io.github.resilienceomni.spring.internal.properties.RouteProperties.TierProperties;
import io.github.resilienceomni.spring.internal.properties.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Turns properties into routes over the providers and connections that an {@code Omni} knows. */
final class RouteFactory {
  private static final Setting PROVIDERS = Setting.ROOT.child("providers");
  private static final String NO_BRACES =
      ". Declare one without settings as \"name:\", since Boot skips \"name: {}\"";

  private final Omni omni;
  private final OmniProperties properties;
  private final Map<String, Set<String>> connections = new TreeMap<>();

  RouteFactory(Omni omni, OmniProperties properties) {
    this.omni = omni;
    this.properties = properties;
    for (var provider : omni.health().providers()) {
      connections.put(
          provider.name(),
          new TreeSet<>(provider.connections().stream().map(ConnectionHealth::name).toList()));
    }
  }

  static Setting path(String route) {
    return Setting.ROOT.child("routes").key(route);
  }

  Route build(String name) {
    RouteProperties settings = requireNonNull(properties.routes().get(name));
    Setting at = path(name);
    if (settings.targets().isEmpty() == settings.tiers().isEmpty()) {
      throw at.invalid("a route needs either targets or tiers");
    }
    RouteBuilder builder = at.get(() -> omni.route(name));
    for (int i = 0; i < settings.targets().size(); i++) {
      Setting item = at.child("targets").item(i);
      if (settings.targets().get(i).weight() != null) {
        throw item.child("weight").invalid("weights count only within one of a route's tiers");
      }
      builder.tier(Tier.of(target(item, settings.targets().get(i))));
    }
    for (int i = 0; i < settings.tiers().size(); i++) {
      builder.tier(tier(at.child("tiers").item(i), settings.tiers().get(i)));
    }
    at.apply("max-attempts", settings.maxAttempts(), builder::maxAttempts);
    at.apply("max-faults", settings.maxFaults(), builder::maxFaults);
    at.apply("max-wait", settings.maxWait(), builder::maxWait);
    at.apply("retry-pause", settings.retryPause(), builder::retryPause);
    at.apply("steering", settings.steering(), builder::steering);
    at.apply("last-resort", settings.lastResort(), builder::lastResort);
    at.apply("attempt-timeout", settings.attemptTimeout(), builder::attemptTimeout);
    at.apply("first-content-timeout", settings.firstContentTimeout(), builder::firstContentTimeout);
    at.apply("idle-timeout", settings.idleTimeout(), builder::idleTimeout);
    return at.get(builder::build);
  }

  private Tier tier(Setting at, TierProperties settings) {
    List<Target> targets = new ArrayList<>();
    List<Integer> weights = new ArrayList<>();
    for (TargetProperties target : settings.targets()) {
      targets.add(target(at.child("targets").item(targets.size()), target));
      weights.add(requireNonNullElse(target.weight(), 1));
    }
    boolean hasWeights = settings.targets().stream().anyMatch(target -> target.weight() != null);
    Strategy strategy =
        requireNonNullElse(
            settings.strategy(), hasWeights ? Strategy.WEIGHTED : Strategy.FILL_FIRST);
    return at.get(() -> new Tier(strategy, targets, weights));
  }

  private Target target(Setting at, TargetProperties settings) {
    String provider = at.require("provider", settings.provider());
    String connection = at.require("connection", settings.connection());
    String model = at.require("model", settings.model());
    Target target = at.get(() -> Target.of(provider, connection, model));
    String owner =
        declared(at.child("provider"), target.provider(), connections.keySet(), PROVIDERS);
    Set<String> known = requireNonNull(connections.get(owner));
    Setting under = PROVIDERS.key(owner).child("connections");
    return Target.of(
        owner, declared(at.child("connection"), target.connection(), known, under), target.model());
  }

  /** Returns the name as it is declared. Boot ignores the case of that key, so a target may too. */
  private static String declared(Setting at, String name, Set<String> known, Setting under) {
    Optional<String> alike = known.stream().filter(name::equalsIgnoreCase).findFirst();
    if (alike.isPresent()) {
      return alike.get();
    }
    boolean isNearMiss =
        known.stream().map(Setting::uniform).anyMatch(Setting.uniform(name)::equals);
    // The value is not repeated, in case a key was put where its alias belongs.
    throw at.invalid(
        "no such name is declared under %s; there are %s%s"
            .formatted(under.path(), known, isNearMiss ? "" : NO_BRACES));
  }
}
