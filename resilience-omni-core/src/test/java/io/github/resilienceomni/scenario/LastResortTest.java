package io.github.resilienceomni.scenario;

import static io.github.resilienceomni.support.Answers.OK;
import static io.github.resilienceomni.support.Answers.status;
import static io.github.resilienceomni.support.Fixture.A;
import static io.github.resilienceomni.support.Fixture.B;
import static io.github.resilienceomni.support.Fixture.C;
import static io.github.resilienceomni.support.Fixture.CLAUDE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilienceomni.Omni;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.health.OmniEvent.HoldEnded;
import io.github.resilienceomni.health.OmniEvent.HoldEnded.Cause;
import io.github.resilienceomni.health.Phase;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.support.Answers;
import io.vavr.control.Try;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LastResortTest {
  private final Traffic traffic = new Traffic();
  private final Omni omni = traffic.fixture.omni;
  private final Route route = omni.route(List.of(A));

  private void trip(Route through) {
    traffic.run(through, 5, target -> OK);
    traffic.run(through, 90, target -> status(503));
    assertThat(traffic.fixture.openai().phase()).isEqualTo(Phase.OPEN);
  }

  @Test
  void openProviderIsTriedAtBoundedRateAndServesCallsOnceItAnswers() {
    trip(route);
    traffic.run(route, 30, target -> status(503));
    assertThat(traffic.attemptsOn(A)).as("one in 750 ms").isBetween(39, 42);
    traffic.run(route, 4, target -> OK);
    assertThat(traffic.failedCalls).isLessThan(20);
    traffic.run(route, 1, target -> OK);
    assertThat(traffic.failedCalls).isZero();
    assertThat(traffic.fixture.openai().phase()).isEqualTo(Phase.CLOSED);
  }

  @Test
  void brownoutFailsNoMoreCallsThanItsOddsDo() {
    var random = new Random(1);
    traffic.run(route, 400, target -> random.nextBoolean() ? status(500) : OK);
    assertThat(traffic.failedCalls).as("one in eight of 4,000").isBetween(440, 560);
  }

  @Test
  void isNotUsedWhileAnotherTargetIs() {
    trip(route);
    traffic.run(route, 3, target -> status(503));
    traffic.fixture.clock.advance(ofSeconds(3));
    traffic.run(omni.route(List.of(A, CLAUDE)), 2, target -> OK);
    assertThat(traffic.attempts).containsOnly(CLAUDE);
  }

  static Stream<Consumer<Omni>> operators() {
    return Stream.of(
        omni -> omni.circuitBreakers().provider("openai").transitionToForcedOpenState(),
        omni -> omni.circuitBreakers().provider("openai").transitionToOpenStateFor(ofSeconds(20)),
        omni -> omni.cooldowns().hold("openai", "a", ofSeconds(7), "audit"),
        omni -> omni.lockouts().hold(A, ofSeconds(7), "audit"));
  }

  @ParameterizedTest
  @MethodSource("operators")
  void operatorsWordStands(Consumer<Omni> operator) {
    trip(route);
    operator.accept(omni);
    traffic.run(route, 6.5, target -> OK);
    assertThat(traffic.attempts).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 402, 404, 429, 503})
  void statedWaitsStand(int status) {
    trip(route);
    traffic.run(route, 2, target -> status(status, ofSeconds(10)));
    assertThat(traffic.attempts).isNotEmpty();
    traffic.run(route, 7, target -> OK);
    assertThat(traffic.attempts).isEmpty();
  }

  @Test
  void usersOwnRateLimitCooldownStands() {
    omni.setProfile("openai", Profile.custom().rateLimitCooldown(ofSeconds(20)).build());
    traffic.run(route, 5, target -> OK);
    traffic.run(route, 15, target -> status(429));
    assertThat(traffic.attempts).hasSize(1);
  }

  @Test
  void usersOwnThresholdStands() {
    omni.setProfile(
        "openai", Profile.custom().threshold(FailureKind.SERVER_ERROR, 1, ofSeconds(60)).build());
    traffic.run(route, 5, target -> OK);
    traffic.run(route, 50, target -> status(500));
    assertThat(traffic.attempts).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 402, 429})
  void statedWaitsStandBehindLongerGuess(int status) {
    omni.setProfile("openai", Profile.custom().baseCooldown(ofSeconds(60)).build());
    traffic.run(route, 5, target -> OK);
    traffic.run(route, 0.1, target -> status(429));
    traffic.run(route, 20, target -> status(status, ofSeconds(30)));
    assertThat(traffic.attempts).hasSize(1);
  }

  @Test
  void answerReleasesNoHold() {
    trip(route);
    traffic.fixture.events.clear();
    traffic.run(route, 4, target -> OK);
    assertThat(traffic.attempts).isNotEmpty();
    assertThat(traffic.fixture.events)
        .noneMatch(event -> event instanceof HoldEnded end && end.cause() == Cause.RELEASED);
  }

  @Test
  void providerThatNeverAnsweredGetsOnlyItsProbes() {
    traffic.run(route, 60, target -> status(503));
    traffic.run(route, 1, target -> status(503));
    assertThat(traffic.attempts).isEmpty();
    assertThat(route.executeAsync(target -> new CompletableFuture<>()).toCompletableFuture())
        .isCompletedExceptionally();
  }

  @Test
  void canBeSwitchedOff() {
    Route strict = omni.route("strict").targets(List.of(A, B)).lastResort(false).build();
    trip(strict);
    traffic.run(strict, 5, target -> OK);
    assertThat(traffic.attempts).isEmpty();
  }

  @Test
  void callsThatWaitedForHoldAlsoWaitForItsTrial() {
    traffic.fixture.call(A, status(503, ofSeconds(1)));
    var answer = new CompletableFuture<String>();
    var calls =
        Stream.generate(() -> route.executeAsync(target -> answer).toCompletableFuture())
            .limit(20)
            .toList();
    traffic.fixture.at(1.05);
    answer.complete(OK);
    traffic.fixture.at(2);
    assertThat(calls).allSatisfy(call -> assertThat(call).isCompletedWithValue(OK));
  }

  @Test
  void quickFaultsBeforeTheFirstAnswerFailNoCall() {
    var answer = new CompletableFuture<String>();
    var attempts = new AtomicInteger();
    List<CompletableFuture<String>> calls = new ArrayList<>();
    for (int call = 0; call < 600; call++) {
      traffic.fixture.clock.advance(Duration.ofMillis(5));
      calls.add(
          route
              .<String>executeAsync(
                  target ->
                      attempts.incrementAndGet() % 50 == 0
                          ? CompletableFuture.failedFuture(status(500))
                          : answer)
              .toCompletableFuture());
    }
    answer.complete(OK);
    traffic.fixture.clock.advance(ofSeconds(3));
    assertThat(calls).allSatisfy(call -> assertThat(call).isCompletedWithValue(OK));
  }

  @Test
  void lastFaultIsNotRiskedWhileSoundTargetWillReturnInTime() {
    trip(route);
    traffic.fixture.clock.advance(ofSeconds(5));
    traffic.fixture.call(CLAUDE, status(429, ofSeconds(4)));
    Route patient = omni.route("patient").targets(List.of(A, CLAUDE)).maxWait(ofSeconds(5)).build();
    assertThat(
            Try.of(
                () -> patient.execute(target -> Answers.give(target.equals(A) ? status(503) : OK))))
        .containsExactly(OK);
  }

  static Stream<Exception> lastingRefusals() {
    return Stream.of(status(401), status(402), status(404), Answers.dailyQuota());
  }

  @ParameterizedTest
  @MethodSource("lastingRefusals")
  void onlyKeyIsBackSoonAfterItsRefusalEnds(Exception refusal) {
    traffic.run(route, 5, target -> OK);
    traffic.run(route, 540, target -> refusal);
    traffic.run(route, 60, target -> refusal);
    assertThat(traffic.attempts).as("one in 6 s by now").hasSizeBetween(9, 12);

    traffic.run(route, 8, target -> OK);
    assertThat(omni.explain(A).available()).isTrue();
    traffic.run(route, 5, target -> OK);
    assertThat(traffic.failedCalls).isZero();
  }

  @Test
  void callThatMeetsRevokedKeyEndsAtOnce() {
    traffic.run(route, 5, target -> OK);
    double before = traffic.fixture.seconds();
    var call = route.executeAsync(target -> CompletableFuture.failedFuture(status(401)));
    assertThat(call.toCompletableFuture()).isCompletedExceptionally();
    assertThat(traffic.fixture.seconds()).isEqualTo(before);
  }

  @Test
  void usersOwnAccessCooldownStands() {
    omni.setProfile("openai", Profile.custom().accessCooldown(ofSeconds(20)).build());
    traffic.run(route, 5, target -> OK);
    traffic.run(route, 0.1, target -> status(401));
    traffic.run(route, 15, target -> OK);
    assertThat(traffic.attempts).isEmpty();
  }

  @Test
  void tripByUsersOwnRateStands() {
    var config =
        CircuitBreakerConfig.custom().slidingWindowSize(10).minimumNumberOfCalls(10).build();
    omni.circuitBreakers().remove("openai");
    omni.circuitBreakers().circuitBreaker("openai", config);
    traffic.run(route, 5, target -> OK);
    traffic.run(route, 4, target -> status(503));
    assertThat(traffic.fixture.openai().phase()).isEqualTo(Phase.OPEN);
    traffic.run(route, 20, target -> OK);
    assertThat(traffic.attempts).isEmpty();
  }

  @Test
  void deadKeysTakeTurnsAndLeaveTheFaultyOneItsOwn() {
    Route pool = omni.route(List.of(A, B, C));
    traffic.run(pool, 5, target -> OK);
    traffic.run(pool, 20, target -> status(target.equals(C) ? 503 : 401));
    traffic.run(pool, 9, target -> status(target.equals(C) ? 503 : 401));
    assertThat(List.of(A, B))
        .allSatisfy(key -> assertThat(traffic.attemptsOn(key)).isBetween(5, 7));
    assertThat(traffic.attemptsOn(C)).isBetween(11, 14);
  }

  @Test
  void fallbackThatNeverAnsweredIsProbedToo() {
    Route both = omni.route(List.of(A, CLAUDE));
    traffic.run(both, 5, target -> OK);
    traffic.run(both, 100, target -> status(503));
    traffic.run(both, 3, target -> target.equals(A) ? status(503) : OK);
    traffic.run(both, 5, target -> target.equals(A) ? status(503) : OK);
    assertThat(traffic.failedCalls).isZero();
  }

  @Test
  void patientCallKeepsItsLastFaultForTheEndOfItsWait() {
    trip(route);
    traffic.fixture.clock.advance(ofSeconds(3));
    double start = traffic.fixture.seconds();
    List<Double> tried = new ArrayList<>();
    omni.route("patient")
        .targets(List.of(A))
        .maxWait(ofSeconds(12))
        .build()
        .executeAsync(
            target -> {
              tried.add(traffic.fixture.seconds() - start);
              return CompletableFuture.failedFuture(status(503));
            });
    traffic.fixture.clock.advance(ofSeconds(13));
    assertThat(tried).map(Math::round).containsExactly(2L, 7L, 12L);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void deadProviderGetsFewAttemptsWhateverItsKeysAndSlowErrors(int keys) {
    var random = new Random(1);
    Route pool =
        omni.route(
            IntStream.range(0, keys)
                .mapToObj(key -> Target.of("openai", "k" + key, "gpt"))
                .toList());
    Function<Target, Object> errors =
        target -> random.nextInt(10) == 0 ? new Traffic.Slow(status(503), 5) : status(503);
    traffic.run(pool, 5, target -> OK);
    traffic.run(pool, 120, errors);
    traffic.run(pool, 60, errors);
    assertThat(traffic.attempts).hasSizeLessThan(120);
  }

  @Test
  void keyThatDiedLongAgoTakesNoTurnFromOneThatWasJustRefused() {
    Route pool = omni.route(List.of(A, B));
    traffic.run(pool, 5, target -> target.equals(A) ? status(401) : OK);
    traffic.fixture.clock.advance(Duration.ofHours(6));
    traffic.run(pool, 5, target -> target.equals(A) ? status(401) : OK);
    traffic.run(pool, 1, target -> status(401));
    traffic.run(pool, 20, target -> target.equals(A) ? status(401) : OK);
    assertThat(traffic.failedCalls).isLessThan(5);
  }

  @Test
  void lastResortsRateLimitGetsTheUsersOwnCooldownAgain() {
    omni.setProfile("openai", Profile.custom().rateLimitCooldown(ofSeconds(10)).build());
    traffic.run(route, 5, target -> OK);
    traffic.run(route, 11, target -> status(429));
    traffic.run(route, 120, target -> status(503));
    assertThat(traffic.fixture.openai().phase()).isEqualTo(Phase.OPEN);
    traffic.run(route, 9, target -> status(429));
    assertThat(traffic.attempts).hasSize(1);
  }

  @Test
  void lastResortsFailureCountsTowardTheUsersOwnThreshold() {
    omni.setProfile(
        "openai", Profile.custom().threshold(FailureKind.BILLING, 1, Duration.ofHours(1)).build());
    trip(route);
    traffic.run(route, 2, target -> status(402));
    traffic.run(route, 120, target -> OK);
    assertThat(traffic.attempts).isEmpty();
  }

  @Test
  void refusalThatEndedUnseenDoesNotAgeTheNextOne() {
    traffic.run(route, 5, target -> OK);
    traffic.run(route, 0.1, target -> status(401));
    traffic.fixture.clock.advance(Duration.ofHours(6));
    traffic.run(route, 1, target -> status(401));
    traffic.run(route, 10, target -> OK);
    assertThat(traffic.failedCalls).isLessThan(5);
  }
}
