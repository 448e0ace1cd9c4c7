package io.github.resilienceomni.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The command behind {@code scripts/simulate}. */
public final class Simulate {
  private static final int MOST_DRAWN = 9_999;
  private static final String USAGE =
      """
      Usage: scripts/simulate [OPTION]... [FILE or FOLDER]...
      Runs the scenarios, by default those in simulation/scenarios, and prints Markdown.
        --rate N          only at N calls a second
        --seed N          other dice (default: 1)
        --random N        runs N scenarios that the seed draws
        --save FOLDER     also writes the drawn scenarios there
        --details         a row for every contender
        --chart FILE      also draws an SVG chart
        --no-steering     the library's route does not steer
        --no-last-resort  the library's route has no last resort
      """;

  private final List<Path> paths = new ArrayList<>();
  private @Nullable Double rate;
  private long seed = 1;
  private int drawn;
  private @Nullable Path saveTo;
  private boolean details;
  private boolean steering = true;
  private boolean lastResort = true;
  private @Nullable Path chart;

  private Simulate() {}

  /** Exits with 2 if an argument or a scenario file is wrong. */
  public static void main(String[] arguments) {
    System.exit(
        run(
            List.of(arguments),
            new PrintStream(System.out, true, UTF_8),
            new PrintStream(System.err, true, UTF_8)));
  }

  static int run(List<String> arguments, PrintStream out, PrintStream err) {
    if (arguments.contains("--help") || arguments.contains("-h")) {
      out.print(USAGE);
      return 0;
    }
    try {
      var command = new Simulate();
      command.parse(arguments.iterator());
      command.report(out);
      return 0;
    } catch (IllegalArgumentException error) {
      err.println(error.getMessage());
    } catch (NoSuchFileException error) {
      err.println(error.getFile() + ": no such file or folder");
    } catch (FileAlreadyExistsException error) {
      err.println(error.getFile() + " is in the way; --save overwrites nothing");
    } catch (IOException error) {
      err.println(error);
    }
    return 2;
  }

  private void parse(Iterator<String> arguments) {
    while (arguments.hasNext()) {
      String argument = arguments.next();
      switch (argument) {
        case "--details" -> details = true;
        case "--no-steering" -> steering = false;
        case "--no-last-resort" -> lastResort = false;
        case "--rate" -> rate = value(argument, arguments, Values::positive);
        case "--seed" -> seed = value(argument, arguments, text -> Values.count(text, 999_999_999));
        case "--random" ->
            drawn = value(argument, arguments, text -> Values.count(text, MOST_DRAWN));
        case "--save" -> saveTo = value(argument, arguments, Path::of);
        case "--chart" -> chart = value(argument, arguments, Path::of);
        default -> {
          Values.require(!argument.startsWith("-"), "Unknown option " + argument + "\n" + USAGE);
          paths.add(Path.of(argument));
        }
      }
    }
    Values.require(saveTo == null || drawn > 0, "--save needs --random");
    if (paths.isEmpty() && drawn == 0) {
      paths.add(Path.of(System.getProperty("scenarios", "simulation/scenarios")));
    }
  }

  private static <T> T value(
      String option, Iterator<String> arguments, Function<String, T> parser) {
    Values.require(arguments.hasNext(), option + " needs a value");
    try {
      return parser.apply(arguments.next());
    } catch (IllegalArgumentException error) {
      throw new IllegalArgumentException(option + ": " + error.getMessage(), error);
    }
  }

  private List<Scenario> scenarios() throws IOException {
    var aids = new Scenario.Aids(steering, lastResort);
    List<Scenario> scenarios = new ArrayList<>();
    for (Path path : paths) {
      for (Path file : files(path)) {
        scenarios.add(ScenarioFile.read(file, rate, aids));
      }
    }
    for (int number = 1; number <= drawn; number++) {
      String yaml = RandomScenario.yaml(seed, number);
      scenarios.add(ScenarioFile.read(new StringReader(yaml), rate, aids));
      if (saveTo != null) {
        Path file =
            Files.createDirectories(saveTo)
                .resolve(String.format(Locale.ROOT, "%04d.yaml", number));
        Files.writeString(file, yaml, StandardOpenOption.CREATE_NEW);
      }
    }
    return scenarios;
  }

  private void report(PrintStream out) throws IOException {
    List<Cell> cells = new ArrayList<>();
    for (Scenario scenario : scenarios()) {
      scenario.rates().forEach(each -> cells.add(Cell.play(scenario, each, seed)));
    }
    out.println(details ? Tables.details(cells) : Tables.overview(cells));
    out.print(Tables.summary(cells));
    if (chart != null) {
      Files.writeString(chart, Chart.svg(cells));
    }
  }

  static List<Path> files(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> entries = Files.list(path)) {
      List<Path> files =
          entries.filter(file -> file.toString().matches("(?i).*\\.ya?ml")).sorted().toList();
      Values.require(!files.isEmpty(), path + ": no .yaml file in this folder");
      return files;
    }
  }
}
