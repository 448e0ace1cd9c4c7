package io.github.resilienceomni.simulation;

import static io.github.resilienceomni.simulation.Contender.FAILSAFE;
import static io.github.resilienceomni.simulation.Contender.LITELLM;
import static io.github.resilienceomni.simulation.Contender.NONE;
import static io.github.resilienceomni.simulation.Contender.OMNI;
import static io.github.resilienceomni.simulation.Contender.ORACLE;
import static io.github.resilienceomni.simulation.Contender.PER_PROVIDER;
import static io.github.resilienceomni.simulation.Contender.PER_TARGET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.resilienceomni.simulation.Cell.Measure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private static Score score(String file, Contender contender) throws IOException {
    return Runs.score(
        ScenarioFile.read(Path.of("scenarios", file + ".yaml"), null), 5, contender, 1);
  }

  @Test
  void sharedStoreIsRepeatableAndSparesAttempts() throws IOException {
    Score shared = score("15-twelve-nodes-store", OMNI);
    assertThat(score("15-twelve-nodes-store", OMNI)).isEqualTo(shared);
    assertThat(shared.wasted()).isLessThan(score("14-twelve-nodes", OMNI).wasted() * 0.7);
  }

  @Test
  void withoutProtectionEveryCallMeetsTheRevokedKey() throws IOException {
    Score none = score("09-revoked-key", NONE);
    assertThat(none.wasted()).isCloseTo(none.calls() * 0.8, withinPercentage(3));
    assertThat(score("09-revoked-key", ORACLE).wasted()).isZero();
  }

  @Test
  void peersBreakersOpenAndReturnOnTheSimulatedClock() throws IOException {
    for (Contender peer : List.of(PER_PROVIDER, PER_TARGET, FAILSAFE, LITELLM)) {
      Score score = score("01-hard-outage", peer);
      assertThat(score.wasted()).as(peer.label).isBetween(10.0, 300.0);
      assertThat(score.resume().orElseThrow()).as(peer.label).isLessThan(30_000);
    }
  }

  @Test
  void libraryFailsNoMoreThanNoProtectionWithOneTarget() throws IOException {
    Score ours = score("13-single-outage", OMNI);
    Score none = score("13-single-outage", NONE);
    assertThat(ours.failed())
        .isBetween(score("13-single-outage", ORACLE).failed(), none.failed() * 1.01);
    assertThat(ours.wasted()).isLessThan(none.wasted() / 8);
  }

  @Test
  void busyTargetLosesNoCallToNoiseBeforeItsFirstAnswer() throws IOException {
    Scenario noise = ScenarioFile.read(Path.of("scenarios/12-single-noise.yaml"), null);
    assertThat(Runs.score(noise, 200, OMNI, 1).failed()).isZero();
  }

  @Test
  void lastChanceIsKeptForTheSoundTarget() throws IOException {
    Scenario brownout = ScenarioFile.read(Path.of("scenarios/03-brownout.yaml"), null);
    assertThat(Runs.score(brownout, 200, OMNI, 1).failed()).isZero();
  }

  @Test
  void bucketAdmitsItsBurstAndThenItsRate() {
    var bucket = new Bucket(new Incident.Limit(0.5, 10_000, false), 4);
    int admitted = 0;
    for (long time = 0; time <= 60_001; time++) {
      if (bucket.waitAt(time) == 0) {
        bucket.take();
        admitted++;
      }
    }
    assertThat(admitted).isEqualTo(20 + 120);
  }

  @Test
  void ratiosAddOneAndEachMeasureHasItsOwnBestPeer() {
    Map<Contender, Score> scores = new EnumMap<>(Contender.class);
    Contender.PEERS.forEach(peer -> scores.put(peer, counts(50, 9)));
    scores.putAll(Map.of(ORACLE, counts(10, 0), OMNI, counts(9, 19), LITELLM, counts(17, 99)));
    var cell = new Cell("example", 1, scores);
    assertThat(cell.ratio(Measure.FAILED, OMNI, cell.bestPeer(Measure.FAILED))).isEqualTo(1.0 / 8);
    assertThat(cell.ratio(Measure.WASTED, OMNI, cell.bestPeer(Measure.WASTED))).isEqualTo(2);
    assertThat(cell.mostReliablePeer()).isEqualTo(LITELLM);
    assertThat(cell.hasAvoidableFailures()).isTrue();
    scores.put(LITELLM, counts(10, 99));
    assertThat(new Cell("tie", 1, scores).hasAvoidableFailures()).isFalse();
  }

  private static Score counts(double failed, double wasted) {
    return new Score(100, failed, wasted, 0, OptionalDouble.empty());
  }
}
