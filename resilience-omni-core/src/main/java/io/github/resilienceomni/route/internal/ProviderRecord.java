package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.internal.util.Millis;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What the routes know of one provider, whose targets tend to fail together. Thread-safe; a {@link
 * TrackRecord} may call it under its own lock.
 */
final class ProviderRecord {
  private static final int ANSWERS_TO_TRUST = 3;

  /** Trouble has begun on one of its targets. */
  record Alarm(long at, boolean byQuickErrors) {}

  /** The calls that met it while it was DEGRADED. */
  final AtomicInteger degradedCalls = new AtomicInteger();

  /** Counts the calls of {@link #forget}, so that its records and paces notice them. */
  final AtomicInteger releases = new AtomicInteger();

  /** The last resorts on its targets, apart, so that dead keys take no turns from live ones. */
  final Turns turnsAfterFaults = new Turns();

  final Turns turnsAfterRefusals = new Turns();

  final ErrorTime errorTime = new ErrorTime();

  private final AtomicInteger answers = new AtomicInteger();
  private final Silence silence = new Silence();
  private long nextNumber;
  private int faultsInRow;
  private long lastStart;
  private volatile @Nullable Alarm alarm;
  private volatile long recoveredAt = Millis.PAST;
  private volatile long probedAt;
  private volatile long restUntil;

  synchronized Ticket start(long now, boolean isTimed) {
    if (Clocks.wasSetBack(lastStart, now)) {
      forgetTimes();
    }
    lastStart = now;
    var ticket = new Ticket(nextNumber++, now, isTimed);
    silence.started(ticket);
    return ticket;
  }

  synchronized void answered(Ticket ticket, long now) {
    silence.answered(ticket, now);
    faultsInRow = 0;
    answered();
  }

  synchronized void showedLife() {
    faultsInRow = 0;
  }

  /** Over all its targets, since the last sign of life on any. */
  synchronized int faultsInRow() {
    return faultsInRow;
  }

  /** An operator has stepped in, which ends what the routes have learnt of it. */
  synchronized void forget() {
    forgetTimes();
    releases.incrementAndGet();
  }

  private void forgetTimes() {
    silence.forget();
    alarm = null;
    recoveredAt = Millis.PAST;
    probed(0, 0);
  }

  synchronized void failed(Ticket ticket, FailureKind kind, long now) {
    silence.failed(ticket, now);
    if (kind.isFault() && faultsInRow < Integer.MAX_VALUE) {
      faultsInRow++;
    }
    if (ticket.isTimed && (kind.isFault() || Refusals.lasts(kind))) {
      errorTime.add(now - ticket.startedAt);
    }
  }

  synchronized boolean isHanging(long now) {
    return silence.isHanging(now);
  }

  synchronized boolean turnsAwayInSilence(long now, long lease) {
    return silence.turnsAway(now, lease);
  }

  @Nullable Alarm alarm() {
    return alarm;
  }

  void raise(Alarm latest) {
    alarm = latest;
  }

  /** When one of its targets last passed its probation. */
  long recoveredAt() {
    return recoveredAt;
  }

  void recovered(long now) {
    recoveredAt = now;
  }

  /** When a probe of one of its targets last began or failed. */
  long probedAt() {
    return probedAt;
  }

  void probed(long now, long rest) {
    probedAt = now;
    restUntil = Millis.plus(now, rest);
  }

  boolean rests(long now) {
    return now < restUntil && !Clocks.wasSetBack(probedAt, now);
  }

  /** Whether it has served traffic. Until then nothing speaks against the layers' verdicts. */
  boolean hasAnswered() {
    return answers.get() >= ANSWERS_TO_TRUST;
  }

  /** After the first few, only a read. */
  void answered() {
    if (!hasAnswered()) {
      answers.incrementAndGet();
    }
  }
}
