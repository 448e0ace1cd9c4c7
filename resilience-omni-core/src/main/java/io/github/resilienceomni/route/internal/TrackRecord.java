package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.failure.FailureScope;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.provider.Profile;
import org.jspecify.annotations.Nullable;

/**
 * What the routes of one {@code Omni} have seen of one target. It benches nothing: it tells a call
 * which targets to leave for last, and which benched ones are worth a try. Thread-safe.
 */
final class TrackRecord {
  private static final double SUSPECTS_FAULT_CHANCE = 0.5;

  private final ProviderRecord provider;
  private final Probation probation;
  private final Silence silence = new Silence();
  private final Stalls stalls = new Stalls();
  private final Pulse pulse;
  private int inFlight;
  private int seenReleases;
  private long seenAt;
  private long lastStart;
  private ProviderRecord.@Nullable Alarm knownAlarm;
  private boolean lastWasFault;
  private @Nullable FailureKind lastFailure;
  private long failingSince = Millis.NEVER;

  TrackRecord(ProviderRecord provider) {
    this.provider = provider;
    this.probation = new Probation(provider);
    this.pulse = new Pulse(provider, ticket -> probation.outlasted(ticket, seenAt));
  }

  /**
   * Whether a call should prefer any healthy target to this one.
   *
   * @param isClear whether the layers have nothing on record for it
   * @param isNeeded whether the healthy target is scarce
   */
  synchronized boolean turnsAway(long now, Profile profile, boolean isClear, boolean isNeeded) {
    long lease = Millis.of(profile.resetTimeout());
    catchUp(now, isClear);
    pulse.judge(now);
    lookForStalls(now, profile);
    ProviderRecord.Alarm alarm = provider.alarm();
    if (alarm != null && !alarm.equals(knownAlarm)) {
      knownAlarm = alarm;
      if (now - alarm.at() < lease) {
        probation.suspect(alarm.byQuickErrors(), now);
      }
    }
    return silence.turnsAway(now, lease)
        || (silence.isOverdue(now)
            && provider.turnsAwayInSilence(now, lease)
            && (now - lastStart) / Probation.LONGEST_RESTS < lease)
        || probation.turnsAway(now, profile, isNeeded);
  }

  /**
   * A fault stays on record until a success or a reset, so a clear guard tells of one that no
   * journey saw. After a clock was set back, our waits would last until it had caught up.
   */
  private void catchUp(long now, boolean isClear) {
    boolean setBack = Clocks.wasSetBack(seenAt, now);
    int releases = provider.releases.get();
    if (setBack || releases != seenReleases || (isClear && lastWasFault)) {
      lastWasFault = false;
      probation.forget();
      silence.forget();
      stalls.forget();
    }
    failingSince = isClear ? Millis.NEVER : failingSince;
    seenAt = now;
    seenReleases = releases;
  }

  private void lookForStalls(long now, Profile profile) {
    Ticket stalled = stalls.find(now, probation.isOn());
    if (stalled != null && probation.isOfThisRound(stalled)) {
      probation.stall(now, profile);
    }
  }

  /** Of its next attempt, for choosing among targets that are all in trouble. */
  synchronized double faultChance(long now) {
    if (isHanging(now)) {
      return 1;
    }
    return Math.max(pulse.faultChance(now), probation.isOnSuspicion() ? SUSPECTS_FAULT_CHANCE : 0);
  }

  /**
   * Whether it has failed, but still or again answers some calls.
   *
   * @param onFaintSigns for a call that cannot wait for better ones
   */
  synchronized boolean isAlive(long now, Profile profile, boolean onFaintSigns) {
    return lastFailure != null
        && (pulse.beats(now, profile) || (onFaintSigns && pulse.stirs(now)))
        && !isHanging(now);
  }

  /** Calls that are spread over many keys show a hang to their provider long before to each key. */
  private boolean isHanging(long now) {
    return silence.isHanging(now) || (silence.isOverdue(now) && provider.isHanging(now));
  }

  synchronized boolean isMending() {
    return probation.isMending();
  }

  /** Takes no lock, since every answer asks. */
  boolean isOnProbation() {
    return probation.isOn();
  }

  /** The kind of its latest failure that was not neutral. */
  synchronized @Nullable FailureKind lastFailure() {
    return lastFailure;
  }

  /** How long its attempts have failed without an answer in between. */
  synchronized long failingFor(long now) {
    return Math.max(0, now - failingSince);
  }

  synchronized long lastStart() {
    return lastStart;
  }

  synchronized Ticket start(long now, Profile profile, boolean isClear, boolean isTimed) {
    catchUp(now, isClear);
    lookForStalls(now, profile);
    Ticket ticket = provider.start(now, isTimed);

    inFlight++;
    lastStart = now;
    pulse.started(ticket);
    probation.started(ticket, provider.errorTime.longest());
    silence.started(ticket);
    stalls.started(ticket);
    return ticket;
  }

  synchronized void answered(Ticket ticket, long now) {
    inFlight--;
    ticket.ended = true;
    stalls.answered(ticket, now);
    if (ticket.stalled) {
      probation.excuseStalls();
    }
    lastWasFault = false;
    failingSince = Millis.NEVER;
    probation.ended(ticket, true, now);
    silence.answered(ticket, now);
    pulse.answered(ticket, now);
    provider.answered(ticket, now);
  }

  synchronized void failed(Ticket ticket, Failure failure, long now, Profile profile) {
    FailureKind kind = failure.kind();
    inFlight--;
    ticket.ended = true;
    probation.ended(ticket, false, now);
    silence.failed(ticket, now);
    provider.failed(ticket, kind, now);
    if (!kind.isNeutral()) {
      lastFailure = kind;
      failingSince = Math.min(failingSince, now);
    }
    if (kind.isFault()) {
      lastWasFault = true;
      pulse.faulted(ticket);
      if (probation.isOfThisRound(ticket) && probation.isTrouble(inFlight)) {
        probation.fail(
            failure.scope() == FailureScope.PROVIDER, provider.errorTime.isQuick(), now, profile);
      }
    } else if (Refusals.lasts(kind)) {
      pulse.refused(ticket);
    } else {
      pulse.drop(ticket);
    }
  }
}
