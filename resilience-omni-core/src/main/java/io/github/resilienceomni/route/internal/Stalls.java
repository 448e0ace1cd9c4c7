package io.github.resilienceomni.route.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Notices attempts that hang among others that are answered: several that began close together have
 * lasted far longer than any recent answer. Guarded by its record's lock.
 */
final class Stalls {
  private static final int SAMPLES_NEEDED = 16;
  private static final int SAMPLES_KEPT = 256;
  private static final double MARGIN = 1.5;
  private static final long LEAST_PATIENCE = 10_000;

  /**
   * A CUSUM test in the order of the starts, as in {@link Probation}; stalls are rarer than faults.
   */
  private static final int BITS_PER_STALL = 7;

  private static final int BITS_NEEDED = 16;

  private final Deque<Ticket> running = new ArrayDeque<>();
  private double longestAnswer;
  private int samples;
  private int evidence;

  void started(Ticket ticket) {
    if (samples >= SAMPLES_NEEDED) {
      running.add(ticket);
    }
  }

  void answered(Ticket ticket, long now) {
    if (!ticket.isTimed) {
      return;
    }
    samples = Math.min(SAMPLES_NEEDED, samples + 1);
    // Under heavy traffic it must not fade within the life of one attempt.
    double faded = longestAnswer - longestAnswer / Math.max(SAMPLES_KEPT, running.size());
    longestAnswer = Math.max((double) (now - ticket.startedAt), faded);
  }

  /**
   * Returns the latest attempt that has stalled since the last look, if that is more than chance.
   *
   * @param oneIsEnough for a target that is already on probation
   */
  @Nullable Ticket find(long now, boolean oneIsEnough) {
    double patience = Math.max(LEAST_PATIENCE, MARGIN * longestAnswer);
    Ticket found = null;
    for (Ticket next = running.peek(); next != null; next = running.peek()) {
      if (!next.ended && now - next.startedAt <= patience) {
        break;
      }
      running.remove();
      next.stalled = !next.ended;
      evidence = next.ended ? Math.max(0, evidence - 1) : evidence + BITS_PER_STALL;
      if (!next.ended && (oneIsEnough || evidence >= BITS_NEEDED)) {
        found = next;
        evidence = 0;
      }
    }
    return found;
  }

  void forget() {
    running.clear();
    evidence = 0;
  }
}
