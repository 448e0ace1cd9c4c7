package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.Strategy;
import io.github.resilienceomni.route.Tier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One arrangement of a route's tiers, flattened into slots. */
final class Lineup {
  final List<Tier> tiers;
  final Slot[] slots;
  final Bench bench;
  private final Picker[] pickerOf;

  Lineup(List<Tier> tiers, Routes routes, @Nullable Lineup previous) {
    this.tiers = List.copyOf(Require.present("tiers", tiers));
    int size =
        Require.atLeast(
            "the number of targets",
            this.tiers.stream().mapToInt(tier -> tier.targets().size()).sum(),
            1);
    this.slots = new Slot[size];
    this.pickerOf = new Picker[size];
    this.bench = new Bench(routes, size);

    Map<Target, AtomicInteger> loads = previous == null ? new HashMap<>() : previous.loads();

    Set<Target> seen = new HashSet<>();
    int index = 0;
    for (Tier tier : this.tiers) {
      int start = index;
      for (Target target : tier.targets()) {
        if (!seen.add(target)) {
          throw new IllegalArgumentException("targets: " + target + " appears twice");
        }
        slots[index] =
            new Slot(
                index,
                routes.guards.guard(target),
                tier.weights().get(index - start),
                tier.strategy() == Strategy.LEAST_IN_FLIGHT
                    ? loads.computeIfAbsent(target, key -> new AtomicInteger())
                    : null,
                routes.records.provider(target.provider()));
        index++;
      }
      Arrays.fill(pickerOf, start, index, new Picker(tier.strategy(), slots, start, index, bench));
    }
  }

  private Map<Target, AtomicInteger> loads() {
    Map<Target, AtomicInteger> loads = new HashMap<>();
    for (Slot slot : slots) {
      if (slot.inFlight != null) {
        loads.put(slot.target, slot.inFlight);
      }
    }
    return loads;
  }

  /** The slot whose turn it is, if nothing is wrong with it that the bench does not know. */
  @Nullable Slot suggest() {
    bench.refreshCheaply();
    int first = bench.first();
    return first < slots.length && pickerOf[first].fillsFirst()
        ? slots[first]
        : pick(slot -> true, null);
  }

  /** The first eligible slot in this one's tier or a better one. It spends no strategy's turn. */
  @Nullable Slot firstUpToTierOf(Slot slot, Predicate<Slot> eligible) {
    Picker tier = pickerOf[slot.index];
    return tier.firstEligible(0, tier.end, eligible);
  }

  /** The choice of the best tier that has an eligible slot. */
  @Nullable Slot pick(Predicate<Slot> eligible, @Nullable String affinity) {
    for (int i = bench.first(); i < slots.length; i = bench.next(pickerOf[i].end)) {
      Slot slot = pickerOf[i].pick(eligible, affinity);
      if (slot != null) {
        return slot;
      }
    }
    return null;
  }
}
