package io.github.resilienceomni.benchmarks;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.CallOptions;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.route.Strategy;
import io.github.resilienceomni.route.Tier;
import io.vavr.control.Try;
import java.time.Duration;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A route's call, and the looks at a fleet. */
@State(Scope.Benchmark)
public class RouteBenchmark {
  private static final CallOptions AFFINITY = CallOptions.none().withAffinity("conversation-1");
  private static final CallOptions DEADLINE =
      CallOptions.none().withDeadline(Duration.ofMinutes(1));

  private final Pending pending = new Pending();

  /** A route on an Omni of its own. */
  @State(Scope.Benchmark)
  public abstract static class Fleet {
    final Omni omni = Omni.builder().build();
    final List<Target> targets;
    final Route route;

    Fleet(int size, @Nullable Strategy strategy, IntPredicate isHeld) {
      targets = Fleets.targets(size);
      route =
          strategy == null
              ? omni.route(targets)
              : omni.route("chat").tier(Tier.of(strategy, targets)).build();
      Fleets.hold(omni, IntStream.range(0, size).filter(isHeld).mapToObj(targets::get));
    }

    String call() {
      return route.execute(Target::model);
    }
  }

  public static class Healthy extends Fleet {
    public Healthy() {
      super(30, null, index -> false);
    }
  }

  /** The worst place for the holds: ahead of every healthy target. */
  public static class MostlyHeld extends Fleet {
    public MostlyHeld() {
      super(10_000, null, index -> index < 9000);
    }
  }

  public static class AllOf30Held extends Fleet {
    public AllOf30Held() {
      super(30, null, index -> true);
    }
  }

  public static class AllOf10000Held extends Fleet {
    public AllOf10000Held() {
      super(10_000, null, index -> true);
    }
  }

  public static class Rotating extends Fleet {
    public Rotating() {
      super(30, Strategy.ROUND_ROBIN, index -> false);
    }
  }

  public static class RotatingMostlyHeld extends Fleet {
    public RotatingMostlyHeld() {
      super(10_000, Strategy.ROUND_ROBIN, index -> index % 10 != 0);
    }
  }

  public static class Weighted extends Fleet {
    public Weighted() {
      super(30, Strategy.WEIGHTED, index -> false);
    }
  }

  public static class LeastInFlight extends Fleet {
    public LeastInFlight() {
      super(30, Strategy.LEAST_IN_FLIGHT, index -> false);
    }
  }

  @Benchmark
  public String healthy(Healthy fleet) {
    return fleet.call();
  }

  @Benchmark
  public String mostlyHeld(MostlyHeld fleet) {
    return fleet.call();
  }

  @Benchmark
  public String roundRobin(Rotating fleet) {
    return fleet.call();
  }

  @Benchmark
  public String roundRobinMostlyHeld(RotatingMostlyHeld fleet) {
    return fleet.call();
  }

  @Benchmark
  public String weighted(Weighted fleet) {
    return fleet.call();
  }

  @Benchmark
  public String leastInFlight(LeastInFlight fleet) {
    return fleet.call();
  }

  @Benchmark
  public String affinity(Rotating fleet) {
    return fleet.route.execute(AFFINITY, Target::model);
  }

  @Benchmark
  public String deadline(Healthy fleet) {
    return fleet.route.execute(DEADLINE, Target::model);
  }

  @Benchmark
  public Object async(Healthy fleet) {
    return pending.answer(fleet.route.executeAsync(target -> pending.start()));
  }

  @Benchmark
  public Object nothingLeftOf30(AllOf30Held fleet) {
    return Try.of(fleet::call).getCause();
  }

  @Benchmark
  public Object nothingLeftOf10000(AllOf10000Held fleet) {
    return Try.of(fleet::call).getCause();
  }

  @Benchmark
  public Object explainHealthy(Healthy fleet) {
    return fleet.omni.explain(fleet.targets.get(0));
  }

  @Benchmark
  public Object explainHeld(MostlyHeld fleet) {
    return fleet.omni.explain(fleet.targets.get(0));
  }

  @Benchmark
  public Object healthOf30(Healthy fleet) {
    return fleet.omni.health();
  }

  @Benchmark
  public Object healthOf10000(MostlyHeld fleet) {
    return fleet.omni.health();
  }
}
