package io.github.resilienceomni.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScenarioFileTest {
  private static final Path SAMPLE = Path.of("src/test/resources/my-fleet.yaml");

  @TempDir Path folder;

  private Scenario readWith(String old, String replacement) throws IOException {
    String text = Files.readString(SAMPLE);
    assertThat(text).contains(old);
    return ScenarioFile.read(
        Files.writeString(folder.resolve("fleet.yaml"), text.replace(old, replacement)), null);
  }

  @Test
  void readsEveryPart() throws IOException {
    Scenario scenario = ScenarioFile.read(SAMPLE, null);
    assertThat(scenario.tiers()).map(List::size).containsExactly(2, 1);
    assertThat(scenario.budget()).isEqualTo(new Scenario.Budget(10, 3, 2000, 200, 30_000, 90_000));
    assertThat(scenario.profile().resetTimeout()).hasSeconds(20);
    Incident outage = scenario.incidents().get(0);
    assertThat(outage.targets()).isEqualTo(Set.copyOf(scenario.tiers().get(0)));
    assertThat(outage.share()).isEqualTo(0.8);
    assertThat(outage.lastEnd()).isEqualTo(180_000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"duration: 300s", "Duration: 5 Minutes", "duration: PT5M", "duration: '4m 60s'"})
  void readsTimesAsPeopleWriteThem(String line) throws IOException {
    assertThat(readWith("duration: 5m", line).duration()).isEqualTo(300_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          duration: 5m      | duration: 5       | line 2: duration is '5': expected a time with a unit
          duration: 5m      | duraton: 5m       | line 2: duraton is unknown
          duration: 5m      | nodes: 1          | duration is missing
          latency: 4s       | name: again       | line 4: name appears twice
          rates: [2]        | rates: [2, -1]    | line 3: rates[1] is '-1'
          rates: [2]        | rates: [9000000]  | duration and rates give more than
          share: 80%        | share: 0.8        | line 12: incidents[0].share is '0.8': expected a percentage
          share: 80%        | share: 120%       | incidents[0].share must be at most 100%
          share: 80%        | burst: 1s         | incidents[0].burst is only for the kind rate-limit
          kind: outage      | kind: fire        | incidents[0].kind is 'fire': expected one of [outage,
          until: 3m         | until: 30s        | incidents[0].until must be after from
          capacity: 70%     | burst: 1s         | incidents[1].capacity is missing
          openai, share     | opnai, share      | incidents[0].provider is 'opnai', which matches no target
          key-2             | key-1             | line 7: targets[1].model repeats the target
          claude, tier: 2   | claude            | targets[2].tier must be on every target or on none
          resetTimeout: 20s | openAt: 1         | profile.openAt is below degradedAt
          rates: [2]        | rates: [2         | line 3
          """)
  void wrongFileNamesTheField(String old, String replacement, String complaint) {
    assertThatThrownBy(() -> readWith(old, replacement))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("fleet.yaml", complaint);
  }

  @Test
  void shippedScenariosAreSound() throws IOException {
    for (String shipped : List.of("scenarios", "scenarios/tuning")) {
      for (Path file : Simulate.files(Path.of(shipped))) {
        assertThat(ScenarioFile.read(file, null).rates()).hasSize(3);
      }
    }
  }
}
