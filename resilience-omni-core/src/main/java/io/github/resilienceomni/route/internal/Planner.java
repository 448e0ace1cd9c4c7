package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.internal.util.Millis;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Where one call goes next, how long it waits, and when it gives up. Not thread-safe. */
final class Planner {
  private static final int MOST_PAUSE_DOUBLINGS = 4;

  /** How often a waiting call looks again, where nobody can say when its turn will come. */
  private static final long LOOK_AGAIN = 100;

  private static final long LONG_WAIT = 2_000;

  /** With less time than this to its deadline, a call does not wait while it could try. */
  private static final long AMPLE_TIME = 10_000;

  private final TieredRoute route;
  private final Limits limits;
  private final Chooser chooser;
  private final Attempts attempts;
  private final long deadline;

  private @Nullable Slot preferred;
  private @Nullable Leg begun;
  private @Nullable LastResort lastResort;
  private int pauses;
  private long waited;
  private boolean rested;

  Planner(TieredRoute route, Chooser chooser, Attempts attempts, long deadline) {
    this.route = route;
    this.limits = route.limits;
    this.chooser = chooser;
    this.attempts = attempts;
    this.deadline = deadline;
  }

  /** Makes this slot the next choice, if it is usable then. */
  void prefer(Slot slot) {
    preferred = slot;
  }

  /** The attempt of the latest {@link Step.Call}. */
  Leg begun() {
    return Objects.requireNonNull(begun);
  }

  /** Returns a call, a pause, or null if nothing is left. */
  @Nullable Step next(long from) {
    if (attempts.size() >= limits.maxAttempts() || attempts.faults() >= limits.maxFaults()) {
      return null;
    }
    // If another call takes the probe or trial first, the choice will differ in the next round.
    for (long now = from; ; now = route.routes.context.time().now()) {
      Slot slot =
          preferred != null && chooser.isUsable(preferred, now) ? preferred : chooser.best(now);
      boolean isRetry = slot != null && slot != preferred && attempts.on(slot) > 0;
      preferred = null;
      if (slot == null) {
        Step step = isLastChance(now) ? holdOutFor(soundSlots(now), now) : null;
        return step != null ? step : holdOutFor(chooser.leastTriedFirst(), now);
      }
      if (isRetry && !rested) {
        return retryPause(now);
      }
      boolean isRisky = isLastChance(now) && !chooser.isSound(slot, now);
      Step step = isRisky ? holdOutFor(soundSlots(now), now) : null;
      if (step == null) {
        step = call(Leg.tryBegin(route, slot, now));
      }
      if (step != null) {
        return step;
      }
    }
  }

  /** One more fault would end the call, so a short wait for a sound target is the better bet. */
  private boolean isLastChance(long now) {
    int faults = attempts.faults();
    return faults > 0
        && faults == limits.maxFaults() - 1
        && route.steering.isOn()
        && (waited < LONG_WAIT || soundTargetReturnsInTime(now))
        && deadline - now > AMPLE_TIME;
  }

  private boolean soundTargetReturnsInTime(long now) {
    OptionalLong earliest = earliestReturn(soundSlots(now), now);
    return earliest.isPresent() && earliest.getAsLong() - now <= limits.maxWait() - waited;
  }

  /** When the first blocked slot admits a call again; empty if none is blocked. */
  private static OptionalLong earliestReturn(List<Slot> slots, long now) {
    return slots.stream()
        .mapToLong(slot -> slot.guard.blockedUntil(now))
        .filter(until -> until != Millis.PAST)
        .min();
  }

  private List<Slot> soundSlots(long now) {
    return chooser.leastTriedFirst().stream().filter(slot -> chooser.isSound(slot, now)).toList();
  }

  /** Tries one of these slots as a last resort, or waits for one. Returns null if neither helps. */
  private @Nullable Step holdOutFor(List<Slot> slots, long now) {
    long patience = Math.min(limits.maxWait() - waited, deadline - now - 1);
    long earliest = earliestReturn(slots, now).orElse(Millis.NEVER);
    if (lastResort == null) {
      lastResort = new LastResort(route, attempts, chooser.hasServed(), betweenOwnProbes());
    }
    boolean desperate = patience <= 2 * LOOK_AGAIN || waited >= LONG_WAIT;
    Leg leg = lastResort.find(slots, rested, desperate, now);
    if (leg != null) {
      return call(leg);
    }
    if (lastResort.awaitsRetry()) {
      return retryPause(now);
    }
    long wait = earliest == Millis.NEVER ? earliest : earliest - now;
    // A call that waited for a hold to end also waits for the trial that another call then took.
    boolean awaitsTrial = waited > 0 && slots.stream().anyMatch(slot -> isTakenForTrial(slot, now));
    if (lastResort.isHopeful() || awaitsTrial) {
      wait = Math.min(wait, Math.min(LOOK_AGAIN, patience));
    }
    if (wait > patience || patience <= 0) {
      return null;
    }
    waited += wait;
    return pause(wait, now);
  }

  /** A patient call spreads its few faults over its whole wait. */
  private long betweenOwnProbes() {
    return Math.max(LONG_WAIT, limits.maxWait() - LONG_WAIT) / 2;
  }

  private static boolean isTakenForTrial(Slot slot, long now) {
    return slot.guard.blockedUntil(now) != Millis.PAST && slot.guard.isOnTrial(now);
  }

  private @Nullable Step call(@Nullable Leg leg) {
    if (leg == null) {
      return null;
    }
    begun = leg;
    rested = false;
    return new Step.Call(leg.slot.target);
  }

  private @Nullable Step retryPause(long now) {
    int doublings = Math.min(pauses++, MOST_PAUSE_DOUBLINGS);
    return pause((long) Math.scalb((double) limits.retryPause(), doublings), now);
  }

  private @Nullable Step pause(long millis, long now) {
    if (deadline != Millis.NEVER && Millis.plus(now, millis) >= deadline) {
      return null;
    }
    rested = true;
    return new Step.Pause(millis);
  }
}
