package io.github.resilienceomni.route.internal;

/** How long errors take to arrive. Its owner's lock guards the writes. */
final class ErrorTime {
  private static final int SAMPLES_KEPT = 8;
  private static final int SLOWEST_KEPT = 128;
  private static final double NARROW_MARGIN = 2;
  private static final int MARGIN = 6;
  private static final double MARGIN_OVER_SLOWEST = 1.5;
  private static final long LEAST = 100;

  private volatile double mean = LEAST;

  /** A few slow errors among quick ones hardly move the mean. */
  private volatile double slowest;

  private int samples;

  void add(long millis) {
    samples = Math.min(SAMPLES_KEPT, samples + 1);
    double before = mean;
    mean = before + (millis - before) / samples;
    double faded = slowest * (1 - 1.0 / SLOWEST_KEPT);
    slowest = Math.max((double) millis, faded);
  }

  /** Whether they are no slower than it assumes before the first one. */
  boolean isQuick() {
    return mean <= LEAST;
  }

  /** Few errors take longer than this. */
  long most() {
    return Math.max(LEAST, (long) Math.max(mean * NARROW_MARGIN, slowest / NARROW_MARGIN));
  }

  /** An attempt that has lasted longer than this will very likely be answered. */
  long longest() {
    return Math.max(LEAST, (long) Math.max(mean * MARGIN, slowest * MARGIN_OVER_SLOWEST));
  }
}
