package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.provider.Profile;

/**
 * Sends calls elsewhere while a target faults far more often than noise would, and brings them back
 * by degrees. Guarded by its record's lock.
 *
 * <p>Faults return in milliseconds and answers in seconds, so counting outcomes in a row mistakes
 * noise for an outage. Instead each start is taken for a success until it faults. The sum is a
 * CUSUM test of "half fail" against "one in fifty fails", in bits.
 *
 * <p>A rest is as long as the trouble has lasted. The targets of one provider usually fail
 * together, so they take turns to probe: a failed probe rests them all, and its own target longest.
 */
final class Probation {
  private static final int BITS_PER_FAULT = 5;
  private static final int BITS_NEEDED = 9;
  private static final int ANSWERS_NEEDED = 8;
  private static final int ANSWERS_TO_MEND = 2;
  private static final int CALLS_TO_FORGIVE = 32;
  private static final double OWN_REST = 2;

  /** After this many reset timeouts a target is probed, however its siblings fare. */
  static final int LONGEST_RESTS = 4;

  private final ProviderRecord provider;
  private int evidence;
  private volatile int answersMissing;
  private int answers;
  private int pending;
  private long starts;
  private boolean hasFailed;
  private boolean hasSlipped;
  private boolean isForStalls;

  /**
   * Whether the trouble would show as a quick error, so that outlasting one counts as an answer.
   */
  private boolean failsQuickly;

  /** Attempts with lower numbers began before this round, and say nothing about it. */
  private long firstNumber;

  private long troubleSince;
  private long roundSince;
  private long restUntil;
  private long lastStart;
  private long nextNumber;

  Probation(ProviderRecord provider) {
    this.provider = provider;
  }

  boolean isOn() {
    return answersMissing > 0;
  }

  /** Whether it has answered since it failed, and has not faulted again. */
  boolean isMending() {
    return hasFailed && answers >= ANSWERS_TO_MEND && !hasSlipped;
  }

  /** Whether it is on only because of another target's trouble. */
  boolean isOnSuspicion() {
    return isOn() && !hasFailed;
  }

  /**
   * After its rest a target gets one call at a time, and one more for each answer.
   *
   * @param isNeeded whether the other choice is scarce, which keeps rests short
   */
  boolean turnsAway(long now, Profile profile, boolean isNeeded) {
    if (!isOn()) {
      return false;
    }
    boolean isBusy = pending > answers || pending >= answersMissing;
    return (isBusy && now - lastStart < Millis.of(profile.resetTimeout()))
        || (answers == 0 && rests(now, profile, isNeeded));
  }

  private boolean rests(long now, Profile profile, boolean isNeeded) {
    long rested = now - roundSince;
    if (isNeeded) {
      long shortest = Millis.of(profile.baseCooldown());
      return now - provider.probedAt() < shortest || (hasFailed && rested < OWN_REST * shortest);
    }
    if (provider.recoveredAt() > roundSince) {
      return false;
    }
    return now < restUntil
        || (provider.rests(now) && rested / LONGEST_RESTS < Millis.of(profile.resetTimeout()));
  }

  void started(Ticket ticket, long errorsArriveWithin) {
    evidence = Math.max(0, evidence - 1);
    pending++;
    starts++;
    lastStart = ticket.startedAt;
    nextNumber = ticket.number + 1;
    if (isOn() && answers == 0) {
      provider.probed(ticket.startedAt, errorsArriveWithin);
    }
  }

  void outlasted(Ticket ticket, long now) {
    if (failsQuickly) {
      ended(ticket, true, now);
    }
  }

  void ended(Ticket ticket, boolean answered, long now) {
    if (!isOn() || !isOfThisRound(ticket) || ticket.counted) {
      return;
    }
    ticket.counted = true;
    pending--;
    if (answered) {
      answers++;
      int missing = answersMissing - 1;
      answersMissing = missing;
      if (missing == 0) {
        provider.recovered(now);
      }
    }
  }

  boolean isOfThisRound(Ticket ticket) {
    return ticket.number >= firstNumber;
  }

  /** Counts a fault, and returns whether it is more than noise. */
  boolean isTrouble(int inFlight) {
    evidence += BITS_PER_FAULT;
    hasSlipped = true;
    // A false alarm diverts about as many calls as are in flight, so more of them need more proof.
    return isOn() || evidence >= BITS_NEEDED + (int) (Math.log1p(inFlight / 4.0) / Math.log(2));
  }

  void stall(long now, Profile profile) {
    fail(true, false, now, profile);
    isForStalls = true;
  }

  /** An attempt that was taken for a hang has been answered after all. */
  void excuseStalls() {
    if (isForStalls) {
      forget();
    }
  }

  /** Begins a round with a rest. */
  void fail(boolean ofProvider, boolean quickly, long now, Profile profile) {
    boolean wasOn = isOn();
    boolean isRelapse = hasFailed && (wasOn || starts < CALLS_TO_FORGIVE);
    troubleSince = isRelapse ? troubleSince : now;
    long rest =
        Math.max(
            Millis.of(profile.baseCooldown()),
            Math.min(now - troubleSince, Millis.of(profile.resetTimeout())));
    begin(ANSWERS_NEEDED, quickly, now);
    hasFailed = true;
    restUntil = Millis.plus(now, (long) (rest * OWN_REST));
    if (ofProvider && wasOn) {
      provider.probed(now, rest);
    } else if (ofProvider) {
      provider.raise(new ProviderRecord.Alarm(now, quickly));
    }
  }

  /** Another target of its provider is in trouble, so it must answer once before it gets more. */
  void suspect(boolean quickly, long now) {
    if (!isOn()) {
      forget();
      begin(1, quickly, now);
    }
  }

  private void begin(int answersNeeded, boolean quickly, long now) {
    evidence = 0;
    answers = 0;
    pending = 0;
    starts = 0;
    answersMissing = answersNeeded;
    hasSlipped = false;
    isForStalls = false;
    failsQuickly = quickly;
    firstNumber = nextNumber;
    roundSince = now;
  }

  void forget() {
    evidence = 0;
    answersMissing = 0;
    hasFailed = false;
    restUntil = 0;
  }
}
