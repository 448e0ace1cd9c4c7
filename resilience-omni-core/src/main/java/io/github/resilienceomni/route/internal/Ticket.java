package io.github.resilienceomni.route.internal;

/**
 * One attempt, as its target's {@link TrackRecord} knows it. The marks are guarded by the record's
 * lock.
 */
final class Ticket {
  /** Its place in the order in which the attempts on its provider began. */
  final long number;

  final long startedAt;

  /** If not, it was put on record only as it ended, and its length is unknown. */
  final boolean isTimed;

  boolean ended;
  boolean faulted;

  /** Whether it ended in a way that says nothing of faults. */
  boolean dropped;

  /** Whether it was taken for a hang while it still ran. */
  boolean stalled;

  /** Whether a probation has counted its outcome. */
  boolean counted;

  Ticket(long number, long startedAt, boolean isTimed) {
    this.number = number;
    this.startedAt = startedAt;
    this.isTimed = isTimed;
  }
}
