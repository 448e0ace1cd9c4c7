package io.github.resilienceomni.scenario;

import static io.github.resilienceomni.support.Answers.OK;
import static io.github.resilienceomni.support.Answers.status;
import static io.github.resilienceomni.support.Fixture.A;
import static io.github.resilienceomni.support.Fixture.B;
import static io.github.resilienceomni.support.Fixture.CLAUDE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.support.Answers;
import io.github.resilienceomni.support.Fixture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where steering must keep out of the way. */
class SteeringLimitsTest {
  private final Traffic traffic = new Traffic();
  private final Omni omni = traffic.fixture.omni;
  private final Route route = omni.route(List.of(A, CLAUDE));

  @Test
  void longAnswersAmongShortOnesAreNoHang() {
    var random = new Random(1);
    List<Target> attempts = new ArrayList<>();
    for (int call = 0; call < 3000; call++) {
      int seconds = random.nextInt(10) < 4 ? 120 : 1;
      route.executeAsync(
          target -> {
            attempts.add(target);
            var reply = new CompletableFuture<String>();
            traffic.fixture.clock.schedule(() -> reply.complete(OK), seconds, TimeUnit.SECONDS);
            return reply;
          });
      traffic.fixture.clock.advance(ofSeconds(5));
    }
    assertThat(attempts.subList(200, 3000)).filteredOn(CLAUDE::equals).hasSizeLessThan(28);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void operatorsReleaseEndsThePace(boolean byReset) {
    int[] calls = {0};
    traffic.run(
        route,
        10,
        target -> target.equals(A) && ++calls[0] % 4 == 0 ? status(429, ofSeconds(1)) : OK);
    traffic.run(route, 5, target -> OK);
    assertThat(traffic.attemptsOn(CLAUDE)).isPositive();
    if (byReset) {
      omni.reset("openai");
    } else {
      omni.cooldowns().hold("openai", "a", ofSeconds(60), "raising its limit");
      omni.cooldowns().release("openai", "a");
    }
    traffic.run(route, 5, target -> OK);
    assertThat(traffic.attempts).containsOnly(A);
  }

  @ParameterizedTest
  @CsvSource({"5, 3", "5, 12", "200, 3", "200, 12"})
  void healthyTrafficWithModelLikeLatenciesStaysPut(int callsPerSecond, int medianSeconds) {
    var random = new Random(1);
    Route keys = omni.route(List.of(A, B, CLAUDE));
    List<Target> attempts = new ArrayList<>();
    for (int call = 0; call < 50_000; call++) {
      long millis = (long) (1000 * medianSeconds * Math.exp(0.6 * random.nextGaussian()));
      keys.executeAsync(
          target -> {
            attempts.add(target);
            var reply = new CompletableFuture<String>();
            traffic.fixture.clock.schedule(() -> reply.complete(OK), millis, TimeUnit.MILLISECONDS);
            return reply;
          });
      traffic.fixture.clock.advance(
          Duration.ofMillis(Math.round(random.nextExponential() * 1000 / callsPerSecond)));
    }
    assertThat(attempts.stream().filter(target -> !target.equals(A)).count()).isLessThan(100);
  }

  @Test
  void strayRateLimitsDoNotThrottleTarget() {
    var random = new Random(1);
    traffic.run(
        route,
        900,
        target ->
            target.equals(A) && random.nextInt(100) == 0
                ? status(429, Duration.ofMillis(100))
                : OK);
    assertThat(traffic.attemptsOn(CLAUDE)).isLessThan(1_200);
  }

  @Test
  void trafficIsBackOnceAnswersTurnOutOnlyToHaveGrownLonger() {
    traffic.run(route, 60, target -> OK);
    traffic.run(route, 60, target -> new Traffic.Slow(OK, 45));
    traffic.run(route, 240, target -> new Traffic.Slow(OK, 45));
    assertThat(traffic.attempts).containsOnly(A);
  }

  @Test
  void modelThatStaysHungDoesNotKeepItsSiblingOutOfUse() {
    Route other = omni.route(List.of(Fixture.A_MINI));
    traffic.run(route, 20, target -> OK);
    traffic.run(route, 30, target -> target.equals(A) ? Traffic.HANG : OK);
    for (int round = 0; round < 15; round++) {
      traffic.run(other, 0.1, target -> Traffic.HANG);
      traffic.run(route, 10, target -> OK);
    }
    assertThat(traffic.attempts).containsOnly(A);
  }

  @Test
  void quickModelDoesNotMakeItsSlowSiblingLookHung() {
    Route quick = omni.route(List.of(Fixture.A_MINI));
    traffic.run(route, 200, target -> new Traffic.Slow(OK, 20));
    for (int round = 0; round < 5; round++) {
      traffic.run(quick, 60, target -> OK);
      traffic.run(route, 40, target -> new Traffic.Slow(OK, 20));
      assertThat(traffic.attempts).containsOnly(A);
    }
  }

  @Test
  void blockingCallsOfUnknownLengthTeachNothingOfLatency() {
    for (int call = 0; call < 50; call++) {
      route.execute(
          target -> {
            traffic.fixture.clock.advance(ofSeconds(8));
            return Answers.response(200, "{}");
          });
    }
    traffic.run(route, 20, target -> new Traffic.Slow(OK, 8));
    assertThat(traffic.attempts).containsOnly(A);
  }

  @Test
  void operatorsResetEndsSilence() {
    traffic.run(route, 20, target -> OK);
    traffic.run(route, 15, target -> target.equals(A) ? Traffic.HANG : OK);
    omni.reset("openai");
    traffic.run(route, 5, target -> OK);
    assertThat(traffic.attempts).containsOnly(A);
  }
}
