package io.github.resilienceomni.route.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilienceomni.provider.Profile;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SilenceTest {
  @Test
  void longAnswersToEarlierCallsDoNotEndHang() {
    var record = new TrackRecord(new ProviderRecord());
    List<Ticket> earlier =
        Stream.generate(() -> record.start(0, Profile.API_KEY, true, true)).limit(10).toList();
    for (long now = 0; now < 10_000; now += 1000) {
      record.answered(record.start(now, Profile.API_KEY, true, true), now + 1000);
    }
    for (int call = 0; call < 3; call++) {
      record.start(10_000, Profile.API_KEY, true, true);
    }
    earlier.forEach(ticket -> record.answered(ticket, 60_000));
    assertThat(record.faultChance(60_000)).isEqualTo(1);
  }
}
