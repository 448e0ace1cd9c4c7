package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.route.Attempt;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The failed attempts of one call so far. Not thread-safe. */
final class Attempts {
  private record Failed(Slot slot, Failure failure) {}

  private final List<Failed> all = new ArrayList<>();
  private int faults;

  void add(Slot slot, Failure failure) {
    all.add(new Failed(slot, failure));
    faults += failure.kind().isFault() ? 1 : 0;
  }

  List<Attempt> toList() {
    return all.stream().map(one -> new Attempt(one.slot().target, one.failure())).toList();
  }

  List<Slot> slots() {
    return all.stream().map(Failed::slot).toList();
  }

  int size() {
    return all.size();
  }

  int faults() {
    return faults;
  }

  int on(Slot slot) {
    return all.isEmpty() ? 0 : count(one -> one.slot() == slot);
  }

  boolean haveFaultedOnProviderOf(Slot slot) {
    return faults > 0
        && count(one -> one.slot().provider == slot.provider && one.failure().kind().isFault()) > 0;
  }

  /** Whether it has met a refusal there that a few seconds will not change. */
  boolean wereRefusedBy(Slot slot) {
    return count(one -> one.slot() == slot && Refusals.lasts(one.failure().kind())) > 0;
  }

  private int count(Predicate<Failed> which) {
    int count = 0;
    for (Failed one : all) {
      count += which.test(one) ? 1 : 0;
    }
    return count;
  }
}
