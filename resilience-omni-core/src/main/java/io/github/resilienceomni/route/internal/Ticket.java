package io.github.resilienceomni.route.internal;

/**
 * One attempt, as its target's {@link TrackRecord} knows it. The marks are guarded by the record's
 * lock.
 */
final class Ticket {
  final TrackRecord record;

  /** Its place in the order in which the attempts on its provider began. */
  final long number;

  final long startedAt;

  boolean ended;
  boolean faulted;

  /** Whether it ended in a way that says nothing of faults. */
  boolean dropped;

  /** Whether a probation has counted its outcome. */
  boolean counted;

  Ticket(TrackRecord record, long number, long startedAt) {
    this.record = record;
    this.number = number;
    this.startedAt = startedAt;
  }
}
