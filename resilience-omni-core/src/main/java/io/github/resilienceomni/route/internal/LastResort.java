package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.provider.Profile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
        boolean isWorthWaiting = ownGap(slot, now) <= limits.maxWait();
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

  /**
   * Takes the first slot, from the one left alone for longest, whose provider has a turn to give.
   */
  private @Nullable Leg probe(List<Slot> dead, long now) {
    // A copy, since other calls may change the order during the sort.
    Map<Slot, Long> lastStarts = new HashMap<>();
    dead.forEach(slot -> lastStarts.put(slot, record(slot).lastStart()));
    dead.sort(Comparator.comparing(slot -> lastStarts.getOrDefault(slot, 0L)));
    for (Slot slot : dead) {
      if (now >= nextProbe.getOrDefault(slot.provider, Millis.PAST) && takesTurn(slot, now)) {
        nextProbe.put(slot.provider, Millis.plus(now, betweenOwnProbes));
        return Leg.lastResort(route, slot, now);
      }
    }
    return null;
  }

  private boolean takesTurn(Slot slot, long now) {
    TrackRecord record = record(slot);
    if (Refusals.lasts(record.lastFailure())) {
      return Math.abs(now - record.lastStart()) >= ownGap(slot, now)
          && slot.provider.turnsAfterRefusals.tryTake(now, usualGap(slot), true);
    }
    // A run of faults may be only a blip at first.
    long early = Math.max(SHORTEST_GAP, record.failingFor(now) / FAULT_GAPS_PER_AGE);
    return slot.provider.turnsAfterFaults.tryTake(now, Math.min(usualGap(slot), early), true);
  }

  /** A refusal that has lasted will last. */
  private long ownGap(Slot slot, long now) {
    TrackRecord record = record(slot);
    return Refusals.lasts(record.lastFailure()) ? record.failingFor(now) / REFUSAL_GAPS_PER_AGE : 0;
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
