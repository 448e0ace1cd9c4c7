package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.health.OmniEvent;
import io.github.resilienceomni.internal.context.Fleet;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.provider.Target;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The records that all routes of one {@code Omni} share, so that a route made for a single call
 * knows as much as any. They only refine choices, so they are dropped when one-off names fill them.
 * Thread-safe.
 */
final class TrackRecords {
  private static final int MOST_KEPT = 16_384;

  /** What one rate limit covers, as far as we can tell: a model on a connection or a group. */
  private record Limited(String provider, boolean isGroup, String name, String model) {}

  private final Fleet fleet;
  private final Map<Target, TrackRecord> targets = new ConcurrentHashMap<>();
  private final Map<String, ProviderRecord> providers = new ConcurrentHashMap<>();
  private final Map<Limited, Pace> paces = new ConcurrentHashMap<>();

  private final Set<Target> watched = ConcurrentHashMap.newKeySet();

  TrackRecords(Fleet fleet) {
    this.fleet = fleet;
  }

  /** Whether even a plain blocking call to it needs a journey. It takes no lock and no clock. */
  boolean isWatched(Target target) {
    return !watched.isEmpty() && watched.contains(target);
  }

  void watch(Target target, boolean isInTrouble) {
    if (isInTrouble && !isWatched(target)) {
      watched.add(target);
    } else if (!isInTrouble && isWatched(target)) {
      watched.remove(target);
    }
  }

  void hear(OmniEvent event) {
    if (event instanceof OmniEvent.HoldEnded ended
        && ended.cause() == OmniEvent.HoldEnded.Cause.RELEASED) {
      provider(ended.hold().provider()).forget();
    }
  }

  void forget(Predicate<String> ofProvider) {
    providers.forEach(
        (name, provider) -> {
          if (ofProvider.test(name)) {
            provider.forget();
          }
        });
  }

  TrackRecord of(Target target) {
    TrackRecord known = targets.get(target);
    if (known != null) {
      return known;
    }
    if (targets.size() >= MOST_KEPT) {
      targets.clear();
      paces.clear();
      watched.clear();
    }
    ProviderRecord provider = provider(target.provider());
    return targets.computeIfAbsent(target, key -> new TrackRecord(provider));
  }

  ProviderRecord provider(String name) {
    return providers.computeIfAbsent(name, key -> new ProviderRecord());
  }

  Profile profile(Target target) {
    return fleet.profile(target.provider());
  }

  /** Null if the target has never met a rate limit. */
  @Nullable Pace findPace(Target target) {
    return paces.isEmpty() ? null : paces.get(limited(target));
  }

  Pace pace(Target target) {
    return paces.computeIfAbsent(limited(target), key -> new Pace(provider(target.provider())));
  }

  private Limited limited(Target target) {
    Optional<String> group = fleet.quotaGroup(Fleet.Connection.of(target));
    return new Limited(
        target.provider(), group.isPresent(), group.orElse(target.connection()), target.model());
  }
}
