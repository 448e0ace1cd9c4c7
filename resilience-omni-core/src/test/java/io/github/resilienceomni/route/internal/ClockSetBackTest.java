package io.github.resilienceomni.route.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.failure.FailureScope;
import io.github.resilienceomni.provider.Profile;
import org.junit.jupiter.api.Test;

class ClockSetBackTest {
  private static final long NOW = 1_800_000_000_000L;
  private static final long HOUR_AGO = NOW - 3_600_000;

  private final ProviderRecord provider = new ProviderRecord();

  @Test
  void endsProbation() {
    var record = new TrackRecord(provider);
    Failure fault = Failure.of(FailureKind.SERVER_ERROR, FailureScope.PROVIDER);
    for (int call = 0; call < 2; call++) {
      record.failed(record.start(NOW, Profile.API_KEY, false, true), fault, NOW, Profile.API_KEY);
    }
    assertThat(record.turnsAway(NOW, Profile.API_KEY, false, false)).isTrue();
    assertThat(record.turnsAway(HOUR_AGO, Profile.API_KEY, false, false)).isFalse();
  }

  @Test
  void endsPace() {
    var pace = new Pace(provider);
    pace.refused(pace.start(NOW - 1000), NOW - 1000, NOW - 1000);
    pace.start(NOW - 500);
    pace.refused(pace.start(NOW), NOW, NOW);
    assertThat(pace.allows(NOW, false)).isFalse();
    assertThat(pace.allows(HOUR_AGO, false)).isTrue();
  }

  @Test
  void leavesTheLastResortItsTurns() {
    assertThat(provider.turnsAfterFaults.tryTake(NOW, 1500, true)).isTrue();
    assertThat(provider.turnsAfterFaults.tryTake(HOUR_AGO, 1500, true)).isTrue();
  }

  @Test
  void leavesLaterProbationsTheirRests() {
    var record = new TrackRecord(provider);
    record.answered(record.start(NOW, Profile.API_KEY, true, true), NOW);
    provider.recovered(NOW);
    Failure fault = Failure.of(FailureKind.SERVER_ERROR, FailureScope.PROVIDER);
    for (int call = 0; call < 2; call++) {
      record.failed(
          record.start(HOUR_AGO, Profile.API_KEY, false, true), fault, HOUR_AGO, Profile.API_KEY);
    }
    assertThat(record.turnsAway(HOUR_AGO, Profile.API_KEY, false, false)).isTrue();
  }
}
