package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.health.Layer;
import io.github.resilienceomni.internal.context.Admission;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One attempt of a journey: its permit, and the report of its outcome to the guard and to the track
 * record. Not thread-safe.
 */
final class Leg {
  final Slot slot;
  final long startedAt;

  private final TrackRecords records;
  private final long admittedAt;
  private final TrackRecord record;
  private final Ticket ticket;
  private final @Nullable Pace pace;
  private final long place;
  private boolean isLastResort;
  private boolean tracked;
  private boolean successRecorded;

  private Leg(TieredRoute route, Slot slot, long admittedAt, long now, boolean isTimed) {
    this.records = route.routes.records;
    this.slot = slot;
    this.admittedAt = admittedAt;
    this.startedAt = now;
    this.record = records.of(slot.target);
    this.ticket = record.start(now, records.profile(slot.target), slot.guard.isClear(), isTimed);
    this.pace = records.findPace(slot.target);
    this.place = pace == null ? 0 : pace.start(now);
  }

  /** Takes a permit. Returns null if another call was quicker to take the probe or trial. */
  static @Nullable Leg tryBegin(TieredRoute route, Slot slot, long now) {
    Layer refusing = slot.guard.isClear() ? null : slot.guard.tryAcquire(now);
    if (refusing != null) {
      if (!route.routes.context.isObserveOnly()) {
        return null;
      }
      route.routes.context.reportRejection(slot.target.provider(), refusing);
    }
    slot.enter();
    return new Leg(route, slot, refusing == null ? now : Admission.EARLIER, now, true);
  }

  /** Goes ahead without a permit, so that a fault is no failed probe and lengthens no wait. */
  static Leg lastResort(TieredRoute route, Slot slot, long now) {
    slot.enter();
    var leg = new Leg(route, slot, Admission.EARLIER, now, true);
    leg.isLastResort = true;
    return leg;
  }

  /** Takes over an attempt that began with nothing on record, and so without a journey. */
  static Leg resumed(TieredRoute route, Slot slot, long now) {
    var leg = new Leg(route, slot, Admission.EARLIER, now, false);
    if (leg.pace != null) {
      // Calls like this one were not counted.
      leg.pace.forget();
    }
    return leg;
  }

  long nanosUntil(long now) {
    return TimeUnit.MILLISECONDS.toNanos(Math.max(0, now - startedAt));
  }

  /** A stream has content. That settles a probe; any other call is judged by how it ends. */
  void contentStarted(long now) {
    trackAnswer(now);
    if (!slot.guard.isClear() && slot.guard.isOnTrial(now)) {
      slot.guard.onSuccess(admittedAt, nanosUntil(now));
      successRecorded = true;
    }
  }

  void succeeded(long nanos, long now) {
    trackAnswer(now);
    if (!successRecorded) {
      slot.guard.onSuccess(admittedAt, nanos);
    }
  }

  private void trackAnswer(long now) {
    if (tracked) {
      return;
    }
    tracked = true;
    record.answered(ticket, now);
    watch();
    if (pace != null) {
      pace.answered();
    }
    if (isLastResort) {

      slot.guard.disprove(startedAt, now);
    }
  }

  /** Gives the permit back with no verdict. */
  void release() {
    slot.guard.release(admittedAt);
  }

  /** Tells the guard, which gives the permit back. */
  void charge(Failure failure, @Nullable Object outcome, long now) {
    // Only an ordinary fault of a last resort is no news to the layers.
    boolean isNews =
        isLastResort
            && (failure.kind().isRefusal()
                || records.profile(slot.target).thresholds().containsKey(failure.kind()));
    slot.guard.onFailure(failure, outcome, isNews ? startedAt : admittedAt, nanosUntil(now), now);
  }

  /** Tells the track record, after the guard. A stream that had content has been counted. */
  void track(Failure failure, long now) {
    if (tracked) {
      return;
    }
    tracked = true;
    record.failed(ticket, failure, now, records.profile(slot.target));
    if (failure.kind() == FailureKind.RATE_LIMIT) {
      Pace limit = records.pace(slot.target);
      limit.refused(pace == null ? limit.start(now) : place, startedAt, now);
    }
    watch();
  }

  private void watch() {
    Pace limit = records.findPace(slot.target);
    records.watch(slot.target, record.isOnProbation() || (limit != null && limit.isRemembered()));
  }
}
