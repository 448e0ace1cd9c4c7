package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.health.Explanation;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.route.CallOptions;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ranks a route's targets for one call, by what that call has met so far. Not thread-safe. */
final class Chooser {
  private static final int DEGRADED_SHARE = 10;

  /** Chances of a fault that differ by less leave the choice to ranks, tiers and strategies. */
  private static final double SAME_CHANCE = 0.1;

  /** From best to worst. */
  private enum Rank {
    HEALTHY,
    /** Its provider is DEGRADED, or its own track record is poor. */
    TROUBLED,
    /** Its provider has faulted during this call. */
    SUSPECT,
    /** This call has tried it. */
    TRIED
  }

  private final Lineup lineup;
  private final Context context;
  private final Limits limits;
  private final Steering steering;
  private final CallOptions options;
  private final @Nullable String affinity;
  private final Attempts attempts;
  private @Nullable Slot suggested;
  private @Nullable Map<String, Boolean> degradedTurns;

  Chooser(
      Lineup lineup,
      TieredRoute route,
      CallOptions options,
      Attempts attempts,
      @Nullable Slot suggested) {
    this.lineup = lineup;
    this.context = route.routes.context;
    this.limits = route.limits;
    this.steering = route.steering;
    this.options = options;
    this.affinity = options.affinity().orElse(null);
    this.attempts = attempts;
    this.suggested = suggested;
  }

  /** The best usable slot, which may be one that this call has tried. */
  @Nullable Slot best(long now) {
    lineup.bench.refresh(now);
    Slot healthy = healthy(now);
    if (healthy != null) {
      return steering.isScarce(healthy, now) ? insteadOfScarce(healthy, now) : healthy;
    }
    Slot untried =
        likelier(leastTroubled(Rank.TROUBLED, now), leastTroubled(Rank.SUSPECT, now), now);
    return likelier(untried, again(now), now);
  }

  private @Nullable Slot healthy(long now) {
    Slot first = suggested;
    suggested = null;
    // The strategy has spent a turn on the suggestion, so asking it again would skip that slot.
    return first != null && isEligible(first, Rank.HEALTHY, now)
        ? first
        : lineup.pick(slot -> isEligible(slot, Rank.HEALTHY, now), affinity);
  }

  /**
   * A call's last attempt is not risked on a rate limit. And a call that has met no fault tries
   * whether a better target is back, or the limited one would run dry before anybody noticed.
   */
  private Slot insteadOfScarce(Slot scarce, long now) {
    Slot other = null;
    if (attempts.size() > 0 && attempts.size() == limits.maxAttempts() - 1) {
      other = lineup.pick(slot -> isAmple(slot, Rank.HEALTHY, now), affinity);
    } else if (attempts.faults() == 0) {
      other =
          lineup.firstUpToTierOf(
              scarce,
              slot -> isAmple(slot, Rank.TROUBLED, now) && steering.mayHaveRecovered(slot, now));
    }
    return other != null ? other : scarce;
  }

  private boolean isAmple(Slot slot, Rank worst, long now) {
    return !steering.isScarce(slot, now) && isEligible(slot, worst, now);
  }

  /** Tiers and strategies decide among those whose chance of a fault is near the least. */
  private @Nullable Slot leastTroubled(Rank worst, long now) {
    double least = Double.POSITIVE_INFINITY;
    for (int i = lineup.bench.first(); i < lineup.slots.length; i = lineup.bench.next(i + 1)) {
      if (isEligible(lineup.slots[i], worst, now)) {
        least = Math.min(least, steering.faultChance(lineup.slots[i], now));
      }
    }
    if (Double.isInfinite(least)) {
      return null;
    }
    double tolerated = least + SAME_CHANCE;
    Predicate<Slot> eligible = slot -> isEligible(slot, worst, now);
    Slot best =
        lineup.pick(eligible.and(slot -> steering.faultChance(slot, now) <= tolerated), affinity);
    // Other calls may have changed the chances meanwhile.
    return best != null ? best : lineup.pick(eligible, affinity);
  }

  private @Nullable Slot likelier(@Nullable Slot usual, @Nullable Slot other, long now) {
    return usual == null || (other != null && lead(other, usual, now) > SAME_CHANCE)
        ? other
        : usual;
  }

  private double lead(Slot slot, Slot rival, long now) {
    return steering.faultChance(rival, now) - steering.faultChance(slot, now);
  }

  /** Of the usable slots that this call has tried, one that faults less, or the least tried. */
  private @Nullable Slot again(long now) {
    Slot best = null;
    for (Slot slot : attempts.slots()) {
      // Also in observe-only mode: a target that has just refused this call is not asked again.
      if (slot.guard.blockedUntil(now) == Millis.PAST
          && isWithinPace(slot, now)
          && (best == null || isBetterRetry(slot, best, now))) {
        best = slot;
      }
    }
    return best;
  }

  private boolean isBetterRetry(Slot slot, Slot rival, long now) {
    double lead = lead(slot, rival, now);
    return Math.abs(lead) > SAME_CHANCE ? lead > 0 : attempts.on(slot) < attempts.on(rival);
  }

  private boolean isEligible(Slot slot, Rank worst, long now) {
    return options.allows(slot.target)
        && isUsable(slot, now)
        && isWithinPace(slot, now)
        && rank(slot, now).compareTo(worst) <= 0;
  }

  boolean isUsable(Slot slot, long now) {
    int reliefs = context.reliefs();
    if (slot.guard.isClear()
        || context.isObserveOnly()
        || slot.guard.blockedUntil(now) == Millis.PAST) {
      return true;
    }
    long until = slot.guard.restsUntil(now);
    if (until != Millis.PAST) {
      lineup.bench.add(slot.index, until, reliefs);
    }
    return false;
  }

  private boolean isWithinPace(Slot slot, long now) {
    // A call that has met a fault has fewer chances left than a new one.
    return steering.isWithinPace(slot, attempts.faults() > 0, now);
  }

  private Rank rank(Slot slot, long now) {
    if (attempts.on(slot) > 0) {
      return Rank.TRIED;
    }
    if (attempts.haveFaultedOnProviderOf(slot)) {
      return Rank.SUSPECT;
    }
    boolean troubled =
        steering.avoids(slot, now)
            || (steering.isStillDegraded(slot, now)
                && !context.isObserveOnly()
                && !isItsTurn(slot));
    return troubled ? Rank.TROUBLED : Rank.HEALTHY;
  }

  /** A DEGRADED provider keeps one call in ten, or it could never show that it has recovered. */
  private boolean isItsTurn(Slot slot) {
    if (degradedTurns == null) {
      degradedTurns = new HashMap<>();
    }
    return degradedTurns.computeIfAbsent(
        slot.target.provider(),
        provider -> slot.provider.degradedCalls.incrementAndGet() % DEGRADED_SHARE == 0);
  }

  /** Whether nothing suggests that an attempt on it would fault. */
  boolean isSound(Slot slot, long now) {
    return !attempts.haveFaultedOnProviderOf(slot)
        && !steering.avoids(slot, now)
        && !slot.guard.isDegraded(now);
  }

  /** The slots that this call may use. */
  List<Slot> leastTriedFirst() {
    return allowed().sorted(Comparator.comparingInt(attempts::on)).toList();
  }

  boolean hasServed() {
    return Arrays.stream(lineup.slots).anyMatch(slot -> slot.provider.hasAnswered());
  }

  List<Explanation> explanations(long now) {
    return allowed().map(slot -> slot.guard.explain(now)).toList();
  }

  private Stream<Slot> allowed() {
    return Arrays.stream(lineup.slots).filter(slot -> options.allows(slot.target));
  }
}
