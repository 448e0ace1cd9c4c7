package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.route.Strategy;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One tier's strategy, over the slots from {@code start} up to {@code end}. */
final class Picker {
  /** 2^64 divided by the golden ratio: its multiples spread as evenly as any sequence can. */
  private static final long GOLDEN_STEP = 0x9E3779B97F4A7C15L;

  private static final int QUICK_DRAWS = 32;

  final int end;
  private final int start;
  private final Strategy strategy;
  private final Slot[] slots;
  private final Bench bench;
  private final long[] weightUpTo;
  private final AtomicLong turn = new AtomicLong();

  Picker(Strategy strategy, Slot[] slots, int start, int end, Bench bench) {
    this.strategy = end - start == 1 ? Strategy.FILL_FIRST : strategy;
    this.slots = slots;
    this.start = start;
    this.end = end;
    this.bench = bench;
    this.weightUpTo = new long[this.strategy == Strategy.WEIGHTED ? end - start : 0];
    Arrays.setAll(weightUpTo, i -> slots[start + i].weight);
    for (int i = 1; i < weightUpTo.length; i++) {
      weightUpTo[i] += weightUpTo[i - 1];
    }
  }

  boolean fillsFirst() {
    return strategy == Strategy.FILL_FIRST;
  }

  @Nullable Slot pick(Predicate<Slot> eligible, @Nullable String affinity) {
    if (affinity != null && end - start > 1) {
      return byAffinity(eligible, affinity);
    }
    return switch (strategy) {
      case FILL_FIRST -> firstEligible(start, end, eligible);
      case ROUND_ROBIN -> inTurn(eligible);
      case WEIGHTED -> byWeight(eligible);
      case LEAST_IN_FLIGHT -> leastLoaded(eligible);
    };
  }

  @Nullable Slot firstEligible(int from, int to, Predicate<Slot> eligible) {
    for (int i = bench.next(from); i < to; i = bench.next(i + 1)) {
      if (eligible.test(slots[i])) {
        return slots[i];
      }
    }
    return null;
  }

  /** The turn moves past the slots that were skipped, so their share spreads over all the rest. */
  private @Nullable Slot inTurn(Predicate<Slot> eligible) {
    while (true) {
      long seen = turn.get();
      int from = start + (int) seen;
      Slot slot = firstEligible(from, end, eligible);
      if (slot == null) {
        slot = firstEligible(start, from, eligible);
      }
      if (slot == null || turn.compareAndSet(seen, slot.index + 1L - start)) {
        return slot;
      }
    }
  }

  private @Nullable Slot byWeight(Predicate<Slot> eligible) {
    for (int draws = 0; draws < QUICK_DRAWS; draws++) {
      int found = Arrays.binarySearch(weightUpTo, draw(weightUpTo[weightUpTo.length - 1]) + 1);
      int index = start + (found < 0 ? -found - 1 : found);
      if (!bench.holds(index) && eligible.test(slots[index])) {
        return slots[index];
      }
    }
    // Nearly all the weight is out of use: draw among what is left.
    long key = turn.getAndIncrement();
    return best(eligible, slot -> score(mix(mix(key) + slot.index), slot.weight));
  }

  private long draw(long bound) {
    return Math.multiplyHigh((turn.getAndIncrement() * GOLDEN_STEP) >>> 1, bound << 1);
  }

  private @Nullable Slot leastLoaded(Predicate<Slot> eligible) {
    Slot least = null;
    int leastLoad = Integer.MAX_VALUE;
    for (int i = bench.next(start); i < end && leastLoad > 0; i = bench.next(i + 1)) {
      int load = slots[i].load();
      if (load < leastLoad && eligible.test(slots[i])) {
        least = slots[i];
        leastLoad = load;
      }
    }
    return least;
  }

  /**
   * Rendezvous hashing on the connection: it keeps no table, and when a connection drops out only
   * its own conversations move.
   */
  private @Nullable Slot byAffinity(Predicate<Slot> eligible, String affinity) {
    long key = mix(affinity.hashCode());
    boolean weighted = strategy == Strategy.WEIGHTED;
    return best(
        eligible,
        slot -> {
          long hash =
              mix(
                  key
                      ^ ((long) slot.target.provider().hashCode() << 32)
                      ^ slot.target.connection().hashCode());
          return weighted ? score(hash, slot.weight) : (double) hash;
        });
  }

  private @Nullable Slot best(Predicate<Slot> eligible, ToDoubleFunction<Slot> scores) {
    Slot best = null;
    double bestScore = Double.NEGATIVE_INFINITY;
    for (int i = bench.next(start); i < end; i = bench.next(i + 1)) {
      double score = scores.applyAsDouble(slots[i]);
      if (score > bestScore && eligible.test(slots[i])) {
        best = slots[i];
        bestScore = score;
      }
    }
    return best;
  }

  /** Of several such scores, each is the highest in proportion to its weight. */
  private static double score(long hash, int weight) {
    return Math.log(((hash >>> 11) + 1) * 0x1p-53) / weight;
  }

  /** Spreads bits. It must never change, or an upgrade would move every conversation. */
  private static long mix(long seed) {
    long bits = (seed ^ seed >>> 32) * GOLDEN_STEP;
    bits = (bits ^ bits >>> 29) * GOLDEN_STEP;
    return bits ^ bits >>> 32;
  }
}
