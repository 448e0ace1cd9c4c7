package io.github.resilienceomni.internal.hold;

import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.health.Hold;
import io.github.resilienceomni.internal.context.Admission;
import io.github.resilienceomni.internal.util.Millis;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is on record for one key. It outlives its deadline, to keep the back-off level, and may hold
 * nothing but a run of faults. Times are epoch milliseconds.
 *
 * @param until the deadline; {@link Millis#PAST} if no hold was placed
 * @param admitAt when calls, or one trial, pass again; never after the deadline
 * @param freshFrom calls admitted before this cannot raise the level or lift the hold
 * @param guessFrom from when it is only our own guess: when it was placed, or else when the wait
 *     that a provider or the user asked for ends
 * @param forgetAt when the record is dropped
 * @param faultsInRow the faults since the last success
 * @param networkInRow whether a network error is among those faults
 * @param lease the latest trial's lease
 * @param ended whether the end has been published
 */
public record HoldState(
    FailureKind kind,
    String reason,
    long until,
    long admitAt,
    long freshFrom,
    long guessFrom,
    long forgetAt,
    int level,
    int failures,
    int faultsInRow,
    boolean networkInRow,
    @Nullable Lease lease,
    boolean ended) {

  /** A trial's lease. Calls admitted before {@code holderFrom} are not that trial. */
  public record Lease(long takenAt, long holderFrom, long end) {}

  /** How far one thread's reading of the clock may trail another's. */
  private static final long LONGEST_RACE_MILLIS = 1000;

  public static final HoldState NONE =
      new HoldState(
          FailureKind.UNKNOWN,
          "",
          Millis.PAST,
          Millis.PAST,
          Millis.PAST,
          Millis.PAST,
          Millis.PAST,
          0,
          0,
          0,
          false,
          null,
          true);

  /** When a call will next be admitted, or {@link Millis#PAST} for now. */
  long blockedUntil(long now) {
    if (now < admitAt && !ended) {
      return admitAt;
    }
    return lease != null && now < lease.end() && needsTrial(now) ? lease.end() : Millis.PAST;
  }

  /** Rate limits and manual holds end for everyone at once. */
  boolean needsTrial(long now) {
    return !ended && (now < until || (kind != FailureKind.RATE_LIMIT && !kind.isNeutral()));
  }

  /** Whether time has ended it, and nobody has been told. */
  boolean hasLapsed(long now) {
    return !ended && now >= until && !needsTrial(now);
  }

  /** When time alone may next change it. */
  long nextChange(long now) {
    return now < until ? until : forgetAt;
  }

  boolean isInForce(long now) {
    return (now < until && !ended) || blockedUntil(now) != Millis.PAST;
  }

  boolean isFresh(long admittedAt, long now) {
    boolean clockWasSetBack = ended && Millis.plus(now, LONGEST_RACE_MILLIS) < admitAt;
    return clockWasSetBack || (admittedAt >= freshFrom && now >= admitAt);
  }

  HoldState leased(long now, long length) {
    long holderFrom = lease == null ? freshFrom : Admission.boundary(lease.takenAt(), now);
    long end = Millis.plus(now, length);
    return with(new Lease(now, holderFrom, end), guessFrom, Math.max(forgetAt, end), ended);
  }

  /** Frees the lease if the call admitted at that time holds it. */
  HoldState released(long admittedAt) {
    if (lease == null || admittedAt < lease.holderFrom() || lease.end() == Millis.PAST) {
      return this;
    }
    return with(
        new Lease(lease.takenAt(), lease.holderFrom(), Millis.PAST), guessFrom, forgetAt, ended);
  }

  HoldState counted(int faults, boolean network, long keepUntil) {
    return new HoldState(
        kind,
        reason,
        until,
        admitAt,
        freshFrom,
        guessFrom,
        Math.max(forgetAt, keepUntil),
        level,
        failures + 1,
        faults,
        faults > 0 && (network || networkInRow),
        lease,
        ended);
  }

  HoldState held(
      FailureKind cause,
      String why,
      long deadline,
      long nextCall,
      int newLevel,
      long now,
      long memory) {
    return new HoldState(
        cause,
        why,
        deadline,
        nextCall,
        Admission.boundary(now, nextCall),
        ended ? now : Math.max(guessFrom, now),
        Millis.plus(deadline, memory),
        newLevel,
        failures,
        faultsInRow,
        networkInRow,
        null,
        false);
  }

  /** Until then it stands for more than a guess, even behind a longer deadline. */
  public HoldState firmUntil(long time) {
    return with(lease, Math.max(guessFrom, time), forgetAt, ended);
  }

  HoldState asEnded() {
    return with(null, guessFrom, forgetAt, true);
  }

  private HoldState with(@Nullable Lease newLease, long firmEnd, long keepUntil, boolean hasEnded) {
    return new HoldState(
        kind,
        reason,
        until,
        admitAt,
        freshFrom,
        firmEnd,
        keepUntil,
        level,
        failures,
        faultsInRow,
        networkInRow,
        newLease,
        hasEnded);
  }

  /** Whether it places or moves a hold, unlike a lease or one more failure. */
  public boolean isNewVerdictSince(HoldState before) {
    return !ended
        && (until != before.until || admitAt != before.admitAt || guessFrom != before.guessFrom);
  }

  /** Whether the hold may say more of this node's network than of the provider. */
  public boolean mayBeOwnNetwork() {
    return kind == FailureKind.NETWORK || (kind.isFault() && networkInRow);
  }

  /** A stored hold as this node takes it on: the calls that it admitted unaware are no trials. */
  public HoldState learntAt(long now) {
    if (now >= forgetAt) {
      return NONE;
    }
    long fresh = Math.max(freshFrom, Admission.boundary(now, admitAt));
    return new HoldState(
        kind,
        reason,
        until,
        admitAt,
        fresh,
        guessFrom,
        forgetAt,
        level,
        failures,
        faultsInRow,
        networkInRow,
        null,
        hasLapsed(now));
  }

  Hold toHold(HoldKey key, long now) {
    return new Hold(
        key.provider(),
        key.name(),
        key.type() == HoldKey.Type.GROUP,
        Optional.ofNullable(key.model()),
        kind,
        key.type() == HoldKey.Type.MANUAL,
        reason,
        Instant.ofEpochMilli(until),
        Instant.ofEpochMilli(Math.max(admitAt, blockedUntil(now))),
        level,
        failures);
  }
}
