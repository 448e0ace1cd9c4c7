package io.github.resilienceomni.benchmarks;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * Runs the benchmarks in one go, and prints each case beside its fastest peer. Takes JMH's
 * arguments.
 */
final class Report {
  private record Score(String name, double nanos, double error, double bytes) {
    static Score of(RunResult result) {
      String[] path = result.getParams().getBenchmark().split("\\.", -1);
      String parameters =
          result.getParams().getParamsKeys().stream()
              .map(key -> ":" + result.getParams().getParam(key))
              .collect(Collectors.joining());
      var allocation = result.getSecondaryResults().get("gc.alloc.rate.norm");
      return new Score(
          path[path.length - 2].replace("Benchmark", "") + "." + path[path.length - 1] + parameters,
          result.getPrimaryResult().getScore() * result.getParams().getTimeUnit().toNanos(1),
          result.getPrimaryResult().getScoreError() * result.getParams().getTimeUnit().toNanos(1),
          allocation == null ? Double.NaN : allocation.getScore());
    }
  }

  /** Ours by name, and its peers by a pattern of names. */
  private record Case(String title, String ours, String peers) {
    static Case against(String title, String benchmark) {
      return new Case(title, benchmark + ".ours", benchmark + "\\.(?!ours).*");
    }
  }

  private static final List<Case> CASES =
      List.of(
          Case.against("Acquire + success", "Success"),
          Case.against("The same, 1% failures", "Noisy"),
          Case.against("The same, 2 threads", "TwoThreads"),
          Case.against("The same, 2 threads and 1% failures", "NoisyTwoThreads"),
          Case.against("The same, time-based window", "TimeWindow"),
          Case.against("Rejection while OPEN", "Rejection"),
          new Case("The same, beside Resilience4j", "Rejection.ours", "Rejection.resilience4j.*"),
          new Case("Decorated call", "Decorated.ours", "Decorated.(resilience4j|failsafe)"),
          new Case("The same, beside its clock reads", "Decorated.ours", "Decorated.twoClockReads"),
          new Case("Decorated guard", "Decorated.guard", "Decorated.threeResilience4j"),
          new Case(
              "Decorated guard, CompletionStage",
              "Decorated.guardAsync",
              "Decorated.resilience4jAsync"),
          new Case("Route, 30 healthy targets", "Route.healthy", "Decorated.resilience4j"),
          new Case("Route, 10,000 targets, 90% held", "Route.mostlyHeld", "Route.healthy"),
          new Case("Round-robin, 30 healthy targets", "Route.roundRobin", "Decorated.resilience4j"),
          new Case(
              "Round-robin, 10,000 targets, 90% held",
              "Route.roundRobinMostlyHeld", "Route.roundRobin"),
          new Case("Route, CompletionStage", "Route.async", "Decorated.resilience4jAsync"),
          Case.against("Classify an error body", "Classify"),
          new Case(
              "Decorated call, stock meters",
              "Metered.oursWithStockMeters",
              "Metered.resilience4j"),
          new Case("Guard, our meters", "Metered.guard", "Metered.resilience4j"),
          new Case("Route, our meters", "Metered.route", "Metered.resilience4j"),
          new Case(
              "Annotation, literal names",
              "AnnotatedCall.literal:omni",
              "AnnotatedCall.literal:stock"),
          new Case(
              "Annotation, a parameter",
              "AnnotatedCall.parameter:omni",
              "AnnotatedCall.parameter:stock"),
          new Case(
              "Annotation, an expression",
              "AnnotatedCall.expression:omni",
              "AnnotatedCall.expression:stock"),
          new Case("Guard, SQLite store", "Store.guard:sqlite", "Store.guard:none"),
          new Case("Guard, PostgreSQL store", "Store.guard:postgresql", "Store.guard:none"),
          new Case("Guard, Redis store", "Store.guard:redis", "Store.guard:none"));

  /** These run through much code, which takes seconds to compile. */
  private static final String SLOW_TO_WARM =
      "(Classify|AnnotatedCall|LangChain4j|SpringAi)Benchmark"
          + "|RouteBenchmark.(async|nothingLeft|explain|health[A-Z])";

  private Report() {}

  public static void main(String[] args) throws CommandLineOptionException, RunnerException {
    var given = new CommandLineOptions(args);
    List<Score> scores = new ArrayList<>(run(given, SLOW_TO_WARM, 4));
    scores.addAll(run(given, "^(?!.*(" + SLOW_TO_WARM + "))", 16));

    System.out.printf("%n| Benchmark | ns | ± (99.9%%) | B |%n|---|--:|--:|--:|%n");
    scores.forEach(
        score ->
            System.out.printf(
                "| %s | %,.1f | %,.1f | %,.0f |%n",
                score.name(), score.nanos(), score.error(), score.bytes()));
    System.out.printf(
        "%n| Case | Ours, ns | B | Fastest peer | ns | Peer / ours |%n|---|--:|--:|---|--:|--:|%n");
    CASES.forEach(row -> print(row, scores));
  }

  private static List<Score> run(CommandLineOptions given, String excluded, int warmUps)
      throws RunnerException {
    var options =
        new OptionsBuilder()
            .parent(given)
            .exclude(excluded)
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(given.getForkCount().orElse(2))
            .warmupIterations(given.getWarmupIterations().orElse(warmUps))
            .measurementIterations(given.getMeasurementIterations().orElse(4))
            .warmupTime(given.getWarmupTime().orElse(TimeValue.milliseconds(300)))
            .measurementTime(given.getMeasurementTime().orElse(TimeValue.milliseconds(300)))
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .build();
    try {
      return new Runner(options).run().stream().map(Score::of).toList();
    } catch (NoBenchmarksException noneSelected) {
      return List.of();
    }
  }

  private static void print(Case row, List<Score> scores) {
    Optional<Score> ours =
        scores.stream().filter(score -> score.name().equals(row.ours())).findAny();
    Optional<Score> peer =
        scores.stream()
            .filter(score -> score.name().matches(row.peers()))
            .min(Comparator.comparingDouble(Score::nanos));
    if (ours.isPresent() && peer.isPresent()) {
      System.out.printf(
          "| %s | %,.1f | %,.0f | %s | %,.1f | %.2f |%n",
          row.title(),
          ours.get().nanos(),
          ours.get().bytes(),
          peer.get().name(),
          peer.get().nanos(),
          peer.get().nanos() / ours.get().nanos());
    }
  }
}
