package io.github.resilienceomni.route.internal;

import org.jspecify.annotations.Nullable;

/**
 * Learns a rate limit from its refusals, and keeps calls just under it. Thread-safe.
 *
 * <p>The provider's bucket is empty at each refusal, so the calls that it took between two of them
 * give its rate. The allowance restarts below that rate after a refusal and grows ever faster, so a
 * limit that is still there is met about once a minute, and one that is gone is soon forgotten.
 */
final class Pace {
  private static final double FIRST_SHARE = 0.8;
  private static final double SPARE_SHARE = 0.9;
  private static final double DOUBLING_MILLIS = 60_000;
  private static final int DOUBLING_CALLS = 10;
  private static final int FORGOTTEN_AFTER = 2;
  private static final long BURST_MILLIS = 1_000;
  private static final long SHORTEST_SAMPLE = 500;
  private static final long SAMPLE_MILLIS = 10_000;
  private static final int SAMPLE_CALLS = 5;

  /** Two refusals within half as many calls are more than strays. */
  private static final double CALLS_PER_STRAY = 30;

  private static final double PRESSURE_NEEDED = 1.5;

  /** A moment at which the bucket was empty, and how many calls it had taken by then. */
  private record Mark(long at, long taken) {}

  private final ErrorTime refusalTime = new ErrorTime();
  private final Turns turns = new Turns();
  private final ProviderRecord provider;
  private int seenReleases;
  private long started;
  private long refused;
  private @Nullable Mark older;
  private @Nullable Mark newer;
  private boolean answeredSinceRefusal;

  /** Calls a millisecond; zero while unknown. */
  private double rate;

  /** The recent refusals, less those that strays would explain. */
  private double pressure;

  /** Whether calls must keep to the rate. */
  private boolean binds;

  private long refusedAt;
  private long startedAtRefusal;
  private double permits;
  private long countedAt;
  private int extras;
  private long nextExtra;

  Pace(ProviderRecord provider) {
    this.provider = provider;
  }

  /** Whether the provider's bucket should hold a call, if it has saved all that we left in it. */
  synchronized boolean hasSpare(long now) {
    advance(now);
    return rate * SPARE_SHARE * (now - refusedAt) >= started - startedAtRefusal + 1;
  }

  /** Whether it has refused a call within this time, even if the pace has ended since. */
  synchronized boolean hasRefusedWithin(long millis, long now) {
    return now - refusedAt < millis;
  }

  synchronized boolean isRemembered() {
    return older != null;
  }

  /** Whether a refusal is recent enough to matter. */
  synchronized boolean isInForce(long now) {
    advance(now);
    return older != null;
  }

  /**
   * Whether a call fits the allowance.
   *
   * @param mayBorrow whether it may go ahead of later calls, which then pay for it
   */
  synchronized boolean allows(long now, boolean mayBorrow) {
    advance(now);
    return rate == 0 || !binds || permits >= (mayBorrow ? 1 - credit() : 1);
  }

  private double credit() {
    return rate * BURST_MILLIS;
  }

  private void advance(long now) {
    int releases = provider.releases.get();
    if (releases != seenReleases || Clocks.wasSetBack(countedAt, now)) {
      seenReleases = releases;
      countedAt = now;
      nextExtra = 0;
      forget();
    }
    if (older == null || now <= countedAt) {
      return;
    }
    if (age(now) > FORGOTTEN_AFTER) {
      forget();
      return;
    }
    double allowance = rate * share(now);
    permits = Math.min(permits + allowance * (now - countedAt), 1 + allowance * BURST_MILLIS);
    countedAt = now;
  }

  private double age(long now) {
    return (now - refusedAt) / Math.max(DOUBLING_MILLIS, rate == 0 ? 0 : DOUBLING_CALLS / rate);
  }

  private double share(long now) {
    return FIRST_SHARE * Math.pow(2, Math.pow(age(now), 2));
  }

  /**
   * Lets a call that has nowhere else to go exceed the allowance. Such calls follow each other ever
   * more closely until one is refused, so they use up what the estimate left over.
   */
  synchronized boolean tryExtra(long now, long gap, boolean desperate) {
    if (now < nextExtra || ((extras == 0 || !desperate) && !turns.tryTake(now, gap, desperate))) {
      return false;
    }
    extras++;
    nextExtra = now + refusalTime.longest() / extras;
    return true;
  }

  /** Returns the attempt's place among those that draw on this limit. */
  synchronized long start(long now) {
    advance(now);
    permits = Math.max(-credit(), permits - 1);
    pressure = Math.max(0, pressure - 1 / CALLS_PER_STRAY);
    return started++;
  }

  synchronized void answered() {
    answeredSinceRefusal = true;
  }

  synchronized void refused(long place, long startedAt, long now) {
    advance(now);
    pressure = Math.min(pressure + 1, 2 * PRESSURE_NEEDED);
    // A lone refusal below the rate that was learnt is none that a slower pace would avoid.
    binds = pressure >= PRESSURE_NEEDED || (binds && share(now) >= 1);
    refusalTime.add(now - startedAt);
    var mark = new Mark(startedAt, place - refused++);
    if (older == null || newer == null) {
      older = mark;
      newer = mark;
    }
    if (mark.at() - newer.at() >= SAMPLE_MILLIS && mark.taken() - newer.taken() >= SAMPLE_CALLS) {
      older = newer;
      newer = mark;
    }
    if (mark.at() - older.at() >= SHORTEST_SAMPLE && mark.taken() > older.taken()) {
      rate = (double) (mark.taken() - older.taken()) / (mark.at() - older.at());
    }
    refusedAt = now;
    startedAtRefusal = started;
    countedAt = now;
    permits = 0;
    extras = 0;
    answeredSinceRefusal = false;
  }

  /** The hold is gone. If no answer that we saw lifted it, our counts cannot be trusted. */
  synchronized void holdIsGone() {
    if (!answeredSinceRefusal) {
      forget();
    }
  }

  synchronized void forget() {
    older = null;
    newer = null;
    binds = false;
    rate = 0;
  }
}
