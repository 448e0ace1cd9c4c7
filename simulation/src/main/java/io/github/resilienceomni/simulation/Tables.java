package io.github.resilienceomni.simulation;

import io.github.resilienceomni.simulation.Cell.Measure;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results as Markdown. */
final class Tables {
  private static final double TOLERANCE = 1.1;

  private Tables() {}

  /** The library against the best peer, a row for each scenario and rate. */
  static String overview(List<Cell> cells) {
    var table =
        header(
            "Scenario",
            "Calls/s",
            "Failed: oracle",
            "Failed: ours / best peer / none",
            "Ratio",
            "Wasted: ours / best peer / none",
            "Ratio",
            "Least wasted by a peer",
            "p99, s: ours / least of a peer",
            "Resume, s: ours / least of a peer");
    for (Cell cell : cells) {
      row(
          table,
          cell.scenario(),
          rate(cell),
          count(cell.score(Contender.ORACLE).failed()),
          counts(cell, Score::failed),
          ratio(cell, Measure.FAILED),
          counts(cell, Score::wasted),
          ratio(cell, Measure.WASTED),
          count(cell.score(cell.bestPeer(Measure.WASTED)).wasted()),
          times(cell, Score::p99),
          times(cell, Tables::resume));
    }
    return table.toString();
  }

  /** Every contender's own figures. */
  static String details(List<Cell> cells) {
    var table =
        header(
            "Scenario", "Calls/s", "Contender", "Calls", "Failed", "Wasted", "p99, s", "Resume, s");
    for (Cell cell : cells) {
      cell.scores()
          .forEach(
              (contender, score) ->
                  row(
                      table,
                      cell.scenario(),
                      rate(cell),
                      contender.label,
                      count(score.calls()),
                      count(score.failed()),
                      count(score.wasted()),
                      seconds(score.p99()),
                      seconds(resume(score))));
    }
    return table.toString();
  }

  /** The geometric means, and how often the library is behind. */
  static String summary(List<Cell> cells) {
    var table =
        header(
            "resilience-omni against",
            Measure.FAILED.label,
            "Rows over 1.1",
            Measure.WASTED.label,
            "Rows over 1.1");
    BiFunction<Cell, Measure, Contender> best = (cell, measure) -> cell.mostReliablePeer();
    summarise(table, "The best peer of each row", cells, best);
    summarise(
        table,
        "The same, in the rows with avoidable failures",
        cells.stream().filter(Cell::hasAvoidableFailures).toList(),
        best);
    summarise(table, "The best peer of each row and measure", cells, Cell::bestPeer);
    for (Contender other : Contender.values()) {
      if (other != Contender.OMNI && other != Contender.ORACLE) {
        summarise(table, other.label, cells, (cell, measure) -> other);
      }
    }
    double floor =
        Cell.geometricMean(
            cells, cell -> cell.ratio(Measure.FAILED, Contender.ORACLE, cell.mostReliablePeer()));
    return table
        + format(
            "\nThe oracle itself would score %.2f on failed calls in the first line.\n", floor);
  }

  private static void summarise(
      StringBuilder table,
      String label,
      List<Cell> cells,
      BiFunction<Cell, Measure, Contender> rival) {
    List<String> columns = new ArrayList<>(List.of(label));
    for (Measure measure : Measure.values()) {
      ToDoubleFunction<Cell> ratio =
          cell -> cell.ratio(measure, Contender.OMNI, rival.apply(cell, measure));
      long behind = cells.stream().mapToDouble(ratio).filter(value -> value > TOLERANCE).count();
      columns.add(format("%.2f", Cell.geometricMean(cells, ratio)));
      columns.add(behind + " of " + cells.size());
    }
    row(table, columns.toArray(String[]::new));
  }

  private static String counts(Cell cell, ToDoubleFunction<Score> figure) {
    return Stream.of(Contender.OMNI, cell.mostReliablePeer(), Contender.NONE)
        .map(contender -> count(figure.applyAsDouble(cell.score(contender))))
        .collect(Collectors.joining(" / "));
  }

  private static String times(Cell cell, ToDoubleFunction<Score> figure) {
    double ours = figure.applyAsDouble(cell.score(Contender.OMNI));
    double best = Contender.PEERS.stream().map(cell::score).mapToDouble(figure).min().orElseThrow();
    return Double.isNaN(ours) ? "" : seconds(ours) + " / " + seconds(best);
  }

  private static double resume(Score score) {
    return score.resume().orElse(Double.NaN);
  }

  private static String rate(Cell cell) {
    return BigDecimal.valueOf(cell.rate()).stripTrailingZeros().toPlainString();
  }

  private static String ratio(Cell cell, Measure measure) {
    double ratio = cell.ratio(measure, Contender.OMNI, cell.mostReliablePeer());
    return format(ratio > TOLERANCE ? "**%.2f**" : "%.2f", ratio);
  }

  private static String count(double count) {
    return format(count == 0 || count >= 100 ? "%.0f" : "%.1f", count);
  }

  private static String seconds(double millis) {
    return Double.isNaN(millis) ? "" : format("%.1f", millis / 1000);
  }

  static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }

  private static StringBuilder header(String... titles) {
    var table = new StringBuilder();
    row(table, titles);
    return table.append("|---".repeat(titles.length)).append("|\n");
  }

  private static void row(StringBuilder table, String... columns) {
    for (String column : columns) {
      table.append("| ").append(column.replace("|", "\\|").replace('\n', ' ')).append(' ');
    }
    table.append("|\n");
  }
}
