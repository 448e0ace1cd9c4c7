package io.github.resilienceomni.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulationDocsTest {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  private int simulate(String... arguments) {
    var stream = new PrintStream(printed, true, UTF_8);
    return Simulate.run(List.of(arguments), stream, stream);
  }

  @Test
  void ownFleetGivesTableAndChart(@TempDir Path folder) throws Exception {
    Path chart = folder.resolve("chart.svg");
    assertThat(
            simulate("--details", "--chart", chart.toString(), "src/test/resources/my-fleet.yaml"))
        .isZero();
    for (Contender contender : Contender.values()) {
      assertThat(printed.toString(UTF_8))
          .contains("| Two keys and a small fallback | 2 | " + contender.label);
    }
    var svg = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(chart.toFile());
    assertThat(svg.getElementsByTagName("rect").getLength()).isEqualTo(13);
  }

  @ParameterizedTest
  @CsvSource({"--no-steering, steering", "--no-last-resort, lastResort"})
  void optionAndFieldSwitchTheSameAidOff(String option, String field, @TempDir Path folder)
      throws Exception {
    String fleet = Files.readString(Path.of("scenarios/04-flapping.yaml")) + "\nrates: [5]\n";
    Path on = Files.writeString(folder.resolve("on.yaml"), fleet);
    Path off = Files.writeString(folder.resolve("off.yaml"), fleet + field + ": false\n");
    assertThat(report(option, on.toString()))
        .isEqualTo(report(off.toString()))
        .isNotEqualTo(report(on.toString()));
  }

  @Test
  void drawnScenarioRunsAgainFromItsFileWhichIsNeverOverwritten(@TempDir Path folder) {
    String drawn = report("--random", "1", "--rate", "50", "--save", folder.toString());
    assertThat(report("--rate", "50", folder.toString())).isEqualTo(drawn);
    assertThat(simulate("--random", "1", "--save", folder.toString())).isEqualTo(2);
    assertThat(printed.toString(UTF_8)).contains("0001.yaml is in the way");
  }

  @Test
  void everyDrawnScenarioIsValidAndAnother() {
    assertThat(IntStream.range(0, 500).mapToObj(number -> RandomScenario.yaml(1, number)))
        .map(yaml -> ScenarioFile.read(new StringReader(yaml), null, Scenario.Aids.ALL))
        .map(Scenario::incidents)
        .doesNotHaveDuplicates();
  }

  private String report(String... arguments) {
    printed.reset();
    assertThat(simulate(arguments)).isZero();
    return printed.toString(UTF_8);
  }

  @ParameterizedTest
  @CsvSource({
    "--fast, Unknown option --fast",
    "--rate, --rate needs a value",
    "no.yaml, no such file"
  })
  void wrongArgumentIsNamed(String argument, String complaint) {
    assertThat(simulate(argument)).isEqualTo(2);
    assertThat(printed.toString(UTF_8)).contains(complaint);
  }
}
