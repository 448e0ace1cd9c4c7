package io.github.resilienceomni.route.internal;

/**
 * Notices a hang from the calls in flight, long before the first of them times out: several calls
 * are far overdue, and none that began after them has been answered. Guarded by its owner's lock.
 */
final class Silence {
  private static final int FEWEST_CALLS = 3;
  private static final int MOST_CALLS = 64;
  private static final double FALSE_ALARMS = 1e-4;

  /** Below it the fewest calls are enough, which spares most calls two logarithms. */
  private static final double RARE_SHARE = Math.pow(FALSE_ALARMS, 1.0 / FEWEST_CALLS);

  private static final int LONG_ANSWER = 4;
  private static final int SAMPLES_NEEDED = 5;
  private static final int SAMPLES_KEPT = 32;
  private static final double LEAST_MARGIN = 0.75;
  private static final double FIRST_GUESS = 0.75;
  private static final long LEAST_PATIENCE = 2_000;

  /** How long it usually takes until a call, or one that began after it, is answered. */
  private double usualLength;

  private double deviation;
  private int samples;

  /** The part of the answers that take many times our patience, as a model's longest ones do. */
  private double longShare;

  /** Fixed as a silence begins, since the last answers before a hang are all long ones. */
  private int callsNeeded = FEWEST_CALLS;

  private int unanswered;

  /** Of the unanswered, those that ended overdue. They speak even for a target with no record. */
  private int givenUp;

  private long firstUnanswered;
  private long firstStart;
  private long silentFrom;
  private long lastStart;

  boolean isHanging(long now) {
    boolean canTell = samples >= SAMPLES_NEEDED || givenUp >= FEWEST_CALLS;
    return unanswered >= callsNeeded && canTell && now - silentFrom > patience();
  }

  /** Whether an attempt is unanswered, and its own record does not say that that is usual. */
  boolean isOverdue(long now) {
    return unanswered > 0 && (samples == 0 || now - firstStart > patience());
  }

  /** A hanging target gets one call a lease, or it could never show that it has recovered. */
  boolean turnsAway(long now, long lease) {
    return isHanging(now) && now - lastStart < lease;
  }

  private double patience() {
    return Math.max(
        LEAST_PATIENCE, usualLength + Math.max(usualLength * LEAST_MARGIN, 3 * deviation));
  }

  void started(Ticket ticket) {
    lastStart = ticket.startedAt;
    if (unanswered == 0) {
      callsNeeded = unlikelyRun();
      firstUnanswered = ticket.number;
      firstStart = ticket.startedAt;
    }
    if (unanswered < callsNeeded) {
      unanswered++;
      silentFrom = ticket.startedAt;
    }
  }

  /** Where long answers are common, so are several in a row. */
  private void learnLongShare(long length) {
    boolean isLong = samples > 0 && length > LONG_ANSWER * patience();
    longShare += ((isLong ? 1 : 0) - longShare) / SAMPLES_KEPT;
  }

  private int unlikelyRun() {
    if (longShare < RARE_SHARE) {
      return FEWEST_CALLS;
    }
    double run = Math.ceil(Math.log(FALSE_ALARMS) / Math.log(longShare));
    return (int) Math.min(MOST_CALLS, run);
  }

  void answered(Ticket ticket, long now) {
    if (!ticket.isTimed) {
      forget();
      return;
    }
    learnLongShare(now - ticket.startedAt);
    if (unanswered == 0 || ticket.number < firstUnanswered) {
      return;
    }
    long length = now - ticket.startedAt;
    double longest = Math.max((double) length, patience());
    if (isHanging(now) && length > patience()) {
      // It was no hang: the answers have grown longer.
      usualLength = Math.max(usualLength, length * FIRST_GUESS);
    }
    samples = Math.min(SAMPLES_KEPT, samples + 1);
    // The length of a hang says nothing of the usual.
    double error = Math.min((double) (now - firstStart), longest) - usualLength;
    usualLength += error / samples;
    deviation += (Math.abs(error) - deviation) / samples;
    forget();
  }

  /** An attempt that was overdue when it failed, or was given up, leaves the silence unbroken. */
  void failed(Ticket ticket, long now) {
    if (unanswered == 0 || ticket.number < firstUnanswered) {
      return;
    }
    if (now - ticket.startedAt <= patience()) {
      forget();
    } else {
      givenUp = Math.min(FEWEST_CALLS, givenUp + 1);
    }
  }

  void forget() {
    unanswered = 0;
    givenUp = 0;
  }
}
