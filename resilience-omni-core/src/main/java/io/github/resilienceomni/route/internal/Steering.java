package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.util.Millis;
import org.jspecify.annotations.Nullable;

/**
 * What the track records say of a route's targets. With steering off they all look alike.
 * Thread-safe.
 */
final class Steering {
  private final boolean enabled;
  private final Context context;
  private final TrackRecords records;

  Steering(Routes routes, boolean enabled) {
    this.enabled = enabled;
    this.context = routes.context;
    this.records = routes.records;
  }

  boolean isOn() {
    return enabled && !context.isObserveOnly();
  }

  /** Whether a call should prefer any healthy target to it. */
  boolean avoids(Slot slot, long now) {
    return isOn() && turnsAway(slot, false, now);
  }

  /** DEGRADED lags behind the end of an outage by many calls, which its probation does not. */
  boolean isStillDegraded(Slot slot, long now) {
    return slot.guard.isDegraded(now) && !(isOn() && records.of(slot.target).isMending());
  }

  /** Whether it is held back for trouble that may be over, and is worth a call to find out. */
  boolean mayHaveRecovered(Slot slot, long now) {
    return (slot.guard.isDegraded(now) || records.of(slot.target).isOnProbation())
        && !turnsAway(slot, true, now);
  }

  private boolean turnsAway(Slot slot, boolean isNeeded, long now) {
    return records
        .of(slot.target)
        .turnsAway(now, records.profile(slot.target), slot.guard.isClear(), isNeeded);
  }

  double faultChance(Slot slot, long now) {
    return isOn() ? records.of(slot.target).faultChance(now) : 0;
  }

  /** Whether it has met a rate limit of late, so that each call spent on it may be missed. */
  boolean isScarce(Slot slot, long now) {
    Pace pace = paceOf(slot);
    return pace != null
        && pace.hasRefusedWithin(Millis.of(records.profile(slot.target).quietPeriod()), now);
  }

  boolean isWithinPace(Slot slot, boolean mayBorrow, long now) {
    Pace pace = paceOf(slot);
    if (pace == null) {
      return true;
    }
    if (slot.guard.isClear()) {
      pace.holdIsGone();
    }
    return pace.allows(now, mayBorrow);
  }

  private @Nullable Pace paceOf(Slot slot) {
    return isOn() ? records.findPace(slot.target) : null;
  }
}
