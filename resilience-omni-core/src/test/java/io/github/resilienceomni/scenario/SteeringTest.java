package io.github.resilienceomni.scenario;

import static io.github.resilienceomni.support.Answers.OK;
import static io.github.resilienceomni.support.Answers.status;
import static io.github.resilienceomni.support.Fixture.A;
import static io.github.resilienceomni.support.Fixture.B;
import static io.github.resilienceomni.support.Fixture.CLAUDE;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.health.Phase;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.CallOptions;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.route.Strategy;
import io.github.resilienceomni.route.Tier;
import io.github.resilienceomni.support.Answers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SteeringTest {
  private final Traffic traffic = new Traffic();
  private final Omni omni = traffic.fixture.omni;
  private final Route route = omni.route(List.of(A, B, CLAUDE));

  private static Function<Target, Object> openAiGives(Object answer) {
    return target -> target.equals(CLAUDE) ? OK : answer;
  }

  @Test
  void outageCostsFewAttemptsAndTrafficReturns() {
    traffic.run(route, 10, target -> OK);
    traffic.run(route, 2.5, openAiGives(status(503)));
    assertThat(traffic.attemptsOn(A)).isEqualTo(3);
    assertThat(traffic.attemptsOn(B)).isEqualTo(1);
    traffic.run(route, 60, target -> OK);
    traffic.run(route, 5, target -> OK);
    assertThat(traffic.attempts).containsOnly(A);
  }

  @Test
  void oneBadKeyLeavesItsSiblingInUse() {
    Function<Target, Object> answers = target -> target.equals(A) ? status(500) : OK;
    traffic.run(route, 5, answers);
    traffic.run(route, 60, answers);
    assertThat(traffic.attemptsOn(B)).isGreaterThan(500);
  }

  @Test
  void noiseDivertsAlmostNothing() {
    var random = new Random(1);
    traffic.run(route, 1000, target -> random.nextInt(50) == 0 ? status(500) : OK);
    assertThat(traffic.attemptsOn(A)).isGreaterThan(9_900);
  }

  @Test
  void hangIsNoticedBeforeAnyTimeoutAndBenchesNothing() {
    traffic.run(route, 20, target -> OK);
    traffic.run(route, 20, openAiGives(Traffic.HANG));
    assertThat(traffic.attemptsOn(A)).isBetween(20, 30);
    assertThat(traffic.attemptsOn(B)).isEqualTo(1);
    traffic.fixture.assertUntouched();
    traffic.run(route, 20, target -> OK);
    traffic.run(route, 5, target -> OK);
    assertThat(traffic.attempts).containsOnly(A);
  }

  /** Limits A to four calls a second, from a bucket of twenty. */
  private Function<Target, Object> limitOnA(int[] refusals) {
    double[] emptyAt = {0};
    return target -> {
      double now = traffic.fixture.seconds() + 5;
      double next = Math.max(emptyAt[0], now - 5) + 0.25;
      if (target.equals(A) && next > now) {
        refusals[0]++;
        return status(429, ofSeconds(1));
      }
      emptyAt[0] = target.equals(A) ? next : emptyAt[0];
      return OK;
    };
  }

  @Test
  void rateLimitIsLearntAndThenForgotten() {
    int[] refusals = {0};
    traffic.run(route, 300, limitOnA(refusals));
    assertThat(refusals[0]).isLessThan(12);
    assertThat(traffic.attemptsOn(A)).isGreaterThan(1_100);
    traffic.run(route, 121, target -> OK);
    traffic.run(route, 5, target -> OK);
    assertThat(traffic.attempts).containsOnly(A);
  }

  @Test
  void routesShareWhatTheySawUntilAnOperatorResetsIt() {
    traffic.run(route, 1, openAiGives(status(503)));
    traffic.run(omni.route(List.of(A, CLAUDE)), 1, target -> OK);
    assertThat(traffic.attempts).containsOnly(CLAUDE);
    omni.reset("openai");
    traffic.run(route, 1, target -> OK);
    assertThat(traffic.attempts).containsOnly(A);
  }

  @Test
  void plainBlockingCallsAreSteeredToo() throws Exception {
    var random = new Random(1);
    int[] refusals = {0};
    Route failing = omni.route(List.of(A, CLAUDE));
    Function<Target, Object> limited = limitOnA(refusals);
    for (int call = 0; call < 3000; call++) {
      traffic.fixture.clock.advance(Duration.ofMillis(50 + random.nextInt(100)));
      failing.execute(target -> Answers.give(limited.apply(target)));
    }
    assertThat(refusals[0]).isLessThan(12);
  }

  @Test
  void canBeSwitchedOff() {
    Route plain = omni.route("plain").targets(List.of(A, CLAUDE)).steering(false).build();
    traffic.run(plain, 20, target -> OK);
    traffic.run(plain, 20, openAiGives(Traffic.HANG));
    assertThat(traffic.attempts).containsOnly(A);
  }

  private Route pool(int keys) {
    List<Target> all =
        IntStream.range(0, keys).mapToObj(key -> Target.of("openai", "key-" + key, "gpt")).toList();
    return omni.route("pool")
        .tier(Tier.of(Strategy.ROUND_ROBIN, all))
        .tier(Tier.of(CLAUDE))
        .build();
  }

  @Test
  void keysOfFailingProviderTakeTurnsToProbe() {
    Route pool = pool(20);
    traffic.run(pool, 20, target -> OK);
    traffic.run(pool, 5, openAiGives(status(503)));
    traffic.run(pool, 60, openAiGives(status(503)));
    assertThat(traffic.attempts).filteredOn(target -> !target.equals(CLAUDE)).hasSizeLessThan(7);
  }

  @Test
  void hangOfManyKeysCostsTwoCallsEachAtMost() {
    Route pool = pool(20);
    traffic.run(pool, 20, target -> OK);
    traffic.run(pool, 25, openAiGives(Traffic.HANG));
    assertThat(traffic.attempts)
        .filteredOn(target -> !target.equals(CLAUDE))
        .hasSizeLessThanOrEqualTo(40);
  }

  @Test
  void hangOfSomeCallsIsNoticedWithoutAnyTimeout() {
    var random = new Random(1);
    Function<Target, Object> answers =
        target -> !target.equals(CLAUDE) && random.nextBoolean() ? Traffic.HANG : OK;
    traffic.run(route, 20, target -> OK);
    traffic.run(route, 30, answers);
    traffic.run(route, 120, answers);
    assertThat(traffic.attemptsOn(CLAUDE)).isGreaterThan(1_000);
    traffic.fixture.assertUntouched();
  }

  @Test
  void targetThatOnlyEverPassedTheDeadlineIsLeftForLast() {
    Route both = omni.route(List.of(A, CLAUDE));
    var options = CallOptions.none().withDeadline(ofSeconds(3));
    List<Target> tried = new ArrayList<>();
    for (int call = 0; call < 6; call++) {
      both.executeAsync(
          options,
          target -> {
            tried.add(target);
            return target.equals(A) ? new CompletableFuture<>() : completedFuture(OK);
          });
      traffic.fixture.clock.advance(ofSeconds(4));
    }
    assertThat(tried).containsExactly(A, A, A, CLAUDE, CLAUDE, CLAUDE);
    traffic.fixture.assertUntouched();
  }

  @Test
  void strayFaultOfTheFallbackIsRetriedBeforeDeadKey() {
    Route both = omni.route(List.of(A, CLAUDE));
    traffic.run(both, 5, target -> OK);
    traffic.run(both, 2, openAiGives(status(503)));
    int[] strays = {1};
    traffic.run(both, 1, target -> target.equals(CLAUDE) && strays[0]-- <= 0 ? OK : status(503));
    assertThat(traffic.attempts).hasSize(11).containsOnly(CLAUDE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void trafficReturnsSoonerFromFallbackThatHasMetItsLimit(boolean hasMetLimit) {
    Route both = omni.route(List.of(A, CLAUDE));
    if (hasMetLimit) {
      traffic.fixture.call(CLAUDE, status(429, ofSeconds(1)));
    }
    traffic.run(both, 5, target -> OK);
    traffic.run(both, 8, openAiGives(status(503)));
    traffic.run(both, 6, target -> OK);
    traffic.run(both, 2, target -> OK);
    assertThat(traffic.attempts).containsOnly(hasMetLimit ? A : CLAUDE);
  }

  @Test
  void lastAttemptGoesToTargetThatHasMetNoLimit() {
    Route brief = omni.route("brief").targets(List.of(A, B, CLAUDE)).maxAttempts(2).build();
    traffic.fixture.call(B, status(429, ofSeconds(1)));
    traffic.fixture.clock.advance(ofSeconds(2));
    traffic.run(brief, 0.1, openAiGives(status(429)));
    assertThat(traffic.attempts).containsExactly(A, CLAUDE);
  }

  @Test
  void trafficReturnsAfterShortOutageWithoutWaitingForDegradedToEnd() {
    traffic.run(route, 5, target -> OK);
    traffic.run(route, 10, openAiGives(status(503)));
    assertThat(traffic.fixture.openai().phase()).isEqualTo(Phase.DEGRADED);
    for (int call = 0; call < 600 && traffic.attempts.contains(CLAUDE); call++) {
      traffic.run(route, 0.1, target -> OK);
    }
    traffic.run(route, 4, target -> OK);
    traffic.run(route, 1, target -> OK);
    assertThat(traffic.attempts).doesNotContain(CLAUDE);
  }

  @Test
  void longAnswerFromBeforeAnOutageDoesNotEndTheRest() {
    traffic.run(route, 5, target -> OK);
    traffic.run(route, 0.1, target -> new Traffic.Slow(OK, 13));
    traffic.run(route, 11, target -> OK);
    traffic.run(route, 1, openAiGives(status(503)));
    traffic.run(route, 2, openAiGives(status(503)));
    assertThat(traffic.attempts).containsOnly(CLAUDE);
  }
}
