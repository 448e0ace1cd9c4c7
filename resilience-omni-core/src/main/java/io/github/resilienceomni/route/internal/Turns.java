package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.internal.util.Millis;

/**
 * Bounds the rate of attempts that will probably fail: one in each gap, and a few that quiet times
 * have saved up. Thread-safe.
 */
final class Turns {
  private static final int MOST_SAVED = 3;

  /** When all that was spent has been earned again. */
  private long repaidAt;

  private long spentAt;

  /** A call that can still wait gets a turn only if no other call seems to want one. */
  synchronized boolean tryTake(long now, long gap, boolean desperate) {
    if (Clocks.wasSetBack(spentAt, now)) {
      repaidAt = now;
    }
    if ((double) (repaidAt - now) > (desperate ? (MOST_SAVED - 1.0) * gap : 0)) {
      return false;
    }
    spentAt = now;
    repaidAt = Millis.plus(Math.max(repaidAt, now), gap);
    return true;
  }
}
