package io.github.resilienceomni.simulation;

import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;

/** Every contender's score in one scenario at one rate. */
record Cell(String scenario, double rate, Map<Contender, Score> scores) {

  /** The two measures by which contenders are compared. */
  enum Measure {
    FAILED("Failed calls above the oracle's"),
    WASTED("Wasted attempts");

    final String label;

    Measure(String label) {
      this.label = label;
    }
  }

  static Cell play(Scenario scenario, double rate, long seed) {
    Map<Contender, Score> scores = new EnumMap<>(Contender.class);
    for (Contender contender : Contender.values()) {
      scores.put(contender, Runs.score(scenario, rate, contender, seed));
    }
    return new Cell(scenario.name(), rate, scores);
  }

  Score score(Contender contender) {
    return Objects.requireNonNull(scores.get(contender));
  }

  double value(Measure measure, Contender contender) {
    return measure == Measure.WASTED
        ? score(contender).wasted()
        : Math.max(0, score(contender).failed() - score(Contender.ORACLE).failed());
  }

  /** Each measure has its own best peer, so no single peer need be as good as the two together. */
  Contender bestPeer(Measure measure) {
    return Collections.min(
        Contender.PEERS, Comparator.comparingDouble(peer -> value(measure, peer)));
  }

  /**
   * The peer that a user would pick: the fewest failed calls, and then the fewest wasted attempts.
   */
  Contender mostReliablePeer() {
    return Collections.min(
        Contender.PEERS,
        Comparator.<Contender>comparingDouble(peer -> value(Measure.FAILED, peer))
            .thenComparingDouble(peer -> value(Measure.WASTED, peer)));
  }

  /** Adds one to each side, so that zeros tie and one call in a run decides little. */
  double ratio(Measure measure, Contender one, Contender other) {
    return (value(measure, one) + 1) / (value(measure, other) + 1);
  }

  /** Where neither fails more calls than the oracle, there is nothing to halve. */
  boolean hasAvoidableFailures() {
    return value(Measure.FAILED, Contender.OMNI) > 0
        || value(Measure.FAILED, mostReliablePeer()) > 0;
  }

  static double geometricMean(List<Cell> cells, ToDoubleFunction<Cell> ratio) {
    return Math.exp(cells.stream().mapToDouble(ratio).map(Math::log).average().orElse(0));
  }
}
