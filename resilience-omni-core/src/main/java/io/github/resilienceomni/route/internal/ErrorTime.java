package io.github.resilienceomni.route.internal;

/** How long a target's errors take to arrive. Not thread-safe. */
final class ErrorTime {
  private static final int SAMPLES_KEPT = 8;
  private static final double NARROW_MARGIN = 2;
  private static final int MARGIN = 6;
  private static final long LEAST = 100;

  private double mean = LEAST;
  private int samples;

  void add(long millis) {
    samples = Math.min(SAMPLES_KEPT, samples + 1);
    mean += (millis - mean) / samples;
  }

  /** Whether they are no slower than it assumes before the first one. */
  boolean isQuick() {
    return mean <= LEAST;
  }

  /** Few errors take longer than this. */
  long most() {
    return Math.max(LEAST, (long) (mean * NARROW_MARGIN));
  }

  /** An attempt that has lasted longer than this will very likely be answered. */
  long longest() {
    return Math.max(LEAST, (long) (mean * MARGIN));
  }
}
