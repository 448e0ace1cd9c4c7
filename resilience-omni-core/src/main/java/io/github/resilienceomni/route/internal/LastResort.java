package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.provider.Profile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds an attempt for a call that has nothing left. A target that only our own guess has benched,
 * or only our own pace holds back, may well answer, and failing the call unasked would be worse
 * than no protection. Not thread-safe.
 */
final class LastResort {
  private static final int PROBES_PER_COOLDOWN = 4;
  private static final int EXTRAS_PER_COOLDOWN = 2;
  private static final long SHORTEST_GAP = 100;
  private static final int FAULT_GAPS_PER_AGE = 4;
  private static final int REFUSAL_GAPS_PER_AGE = 100;

  private final TieredRoute route;
  private final Limits limits;
  private final TrackRecords records;
  private final Attempts attempts;
  private final boolean hasServed;
  private final long betweenOwnProbes;
  private final Map<ProviderRecord, Long> nextProbe = new HashMap<>();
  private boolean hopeful;
  private boolean awaitsRetry;

  /**
   * Serves one call.
   *
   * @param hasServed whether one of the route's providers has served traffic
   */
  LastResort(TieredRoute route, Attempts attempts, boolean hasServed, long betweenOwnProbes) {
    this.hasServed = hasServed;
    this.route = route;
    this.limits = route.limits;
    this.records = route.routes.records;
    this.attempts = attempts;
    this.betweenOwnProbes = betweenOwnProbes;
  }

  /** Whether a slot that was not offered may be offered soon, so that waiting is worthwhile. */
  boolean isHopeful() {
    return hopeful;
  }

  /** Whether a slot was not offered only because the call has just tried it. */
  boolean awaitsRetry() {
    return awaitsRetry;
  }

  /**
   * Begins an attempt on the first of these slots that shows signs of life, or else probes one.
   *
   * @param rested whether the call has paused since its last attempt
   * @param desperate whether the call cannot wait much longer. Attempts that will probably fail are
   *     kept for such calls, since a later attempt has the better chance
   */
  @Nullable Leg find(List<Slot> slots, boolean rested, boolean desperate, long now) {
    hopeful = false;
    awaitsRetry = false;

    List<Slot> dead = new ArrayList<>();
    for (Slot slot : slots) {
      boolean isBenched = slot.guard.blockedUntil(now) != Millis.PAST;
      if (isBenched && !mayPass(slot, now)) {
        continue;
      }
      boolean isReady = rested || attempts.on(slot) == 0;
      Pace pace = governingPace(slot, isBenched, now);
      if (pace == null && isBenched && !record(slot).isAlive(now, profile(slot), desperate)) {
        boolean isWorthWaiting = gap(slot, now) <= Math.max(limits.maxWait(), usualGap(slot));
        hopeful |= isWorthWaiting;
        if (isReady && (desperate || !isWorthWaiting)) {
          dead.add(slot);
        }
        continue;
      }
      hopeful = true;
      awaitsRetry |= !isReady && pace == null;
      if (isReady && (pace == null || offers(pace, slot, isBenched, desperate, now))) {
        Leg leg = isBenched ? Leg.lastResort(route, slot, now) : Leg.tryBegin(route, slot, now);
        if (leg != null) {
          return leg;
        }
      }
    }
    return probe(dead, now);
  }

  private boolean mayPass(Slot slot, long now) {
    return limits.lastResort()
        && !slot.guard.isFirm(now)
        && !attempts.wereRefusedBy(slot)
        && (hasServed || isStartingUp(slot, now) || mayHaveNewSecret(slot));
  }

  /** A restart is the usual way to replace a key, and the stored hold knows nothing of it. */
  private boolean mayHaveNewSecret(Slot slot) {
    return slot.guard.wasRefusedItsKeyBefore(route.routes.startedAt)
        && record(slot).lastFailure() == null;
  }

  /** Faults return long before answers do, so under heavy traffic the first few look like a run. */
  private boolean isStartingUp(Slot slot, long now) {
    FailureKind last = record(slot).lastFailure();
    return last != null
        && last.isFault()
        && !slot.guard.isProviderBlocked(now)
        && record(slot).isAlive(now, profile(slot), false);
  }

  /** Where the hold is a rate limit's, the pace is a better guess than its length. */
  private @Nullable Pace governingPace(Slot slot, boolean isBenched, long now) {
    Pace pace = records.findPace(slot.target);
    if (pace == null || !isBenched) {
      return pace;
    }
    FailureKind last = record(slot).lastFailure();
    return pace.isInForce(now) && (last == null || last == FailureKind.RATE_LIMIT) ? pace : null;
  }

  private boolean offers(Pace pace, Slot slot, boolean isBenched, boolean desperate, long now) {
    return limits.maxWait() == 0
        || (!isBenched && pace.allows(now, false))
        || pace.hasSpare(now)
        || pace.tryExtra(now, cooldown(slot) / EXTRAS_PER_COOLDOWN, desperate);
  }

  /** Of those whose provider has a turn to give, it takes the one left alone for longest. */
  private @Nullable Leg probe(List<Slot> dead, long now) {
    Optional<Slot> chosen =
        dead.stream()
            .filter(slot -> now >= nextProbe.getOrDefault(slot.provider, Millis.PAST))
            .filter(slot -> turns(slot).isDue(now, gap(slot, now), true))
            .min(Comparator.comparingLong(slot -> record(slot).lastStart()))
            .filter(slot -> turns(slot).tryTake(now, gap(slot, now), true));
    chosen.ifPresent(slot -> nextProbe.put(slot.provider, Millis.plus(now, betweenOwnProbes)));
    return chosen.map(slot -> Leg.lastResort(route, slot, now)).orElse(null);
  }

  private Turns turns(Slot slot) {
    return Refusals.lasts(record(slot).lastFailure())
        ? slot.provider.turnsAfterRefusals
        : slot.provider.turnsAfterFaults;
  }

  /** A run of faults may be only a blip at first. A refusal that has lasted will last. */
  private long gap(Slot slot, long now) {
    long age = record(slot).failingFor(now);
    return Refusals.lasts(record(slot).lastFailure())
        ? Math.max(usualGap(slot), age / REFUSAL_GAPS_PER_AGE)
        : Math.min(usualGap(slot), Math.max(SHORTEST_GAP, age / FAULT_GAPS_PER_AGE));
  }

  private long usualGap(Slot slot) {
    return cooldown(slot) / PROBES_PER_COOLDOWN;
  }

  private long cooldown(Slot slot) {
    return Millis.of(profile(slot).baseCooldown());
  }

  private TrackRecord record(Slot slot) {
    return records.of(slot.target);
  }

  private Profile profile(Slot slot) {
    return records.profile(slot.target);
  }
}
