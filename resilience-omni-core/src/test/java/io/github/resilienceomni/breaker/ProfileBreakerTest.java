package io.github.resilienceomni.breaker;

import static io.github.resilienceomni.support.Answers.status;
import static io.github.resilienceomni.support.Fixture.A;
import static io.github.resilienceomni.support.Fixture.CLAUDE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.health.OmniEvent;
import io.github.resilienceomni.health.Phase;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.support.Fixture;
import io.github.resilienceomni.support.Style;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileBreakerTest {
  private final Fixture fixture = new Fixture(Style.STACKED);
  private OmniCircuitBreaker breaker = fixture.omni.circuitBreakers().provider("openai");

  private void record(String outcomes) {
    for (char outcome : outcomes.toCharArray()) {
      breaker.acquirePermission();
      if (outcome == 'x') {
        breaker.onError(0, TimeUnit.SECONDS, status(500));
      } else {
        breaker.onSuccess(0, TimeUnit.SECONDS);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "OAUTH, 2, 3, 60 120 240 480 480",
    "API_KEY, 3, 5, 30 60 120 120",
    "LOCAL, 1, 2, 15 30 60 60"
  })
  void profilesFollowTheTable(String name, int degradedAt, int openAt, String waits)
      throws Exception {
    fixture.omni.setProfile("openai", (Profile) Profile.class.getField(name).get(null));
    for (int count = 1; count <= openAt; count++) {
      record("x");
      assertThat(breaker.getPhase())
          .isEqualTo(
              count == openAt ? Phase.OPEN : count >= degradedAt ? Phase.DEGRADED : Phase.CLOSED);
    }
    for (String wait : waits.split(" ")) {
      fixture.assertFreeAt(A, fixture.seconds() + Integer.parseInt(wait));
      record("x");
    }
  }

  @Test
  void successOrQuietZeroesTheCount() {
    record("xx.");
    assertThat(breaker.getStatus().failureCount()).isZero();
    record("xxxx");
    assertThat(fixture.at(599).openai().failureCount()).isEqualTo(4);
    assertThat(fixture.at(600).openai().failureCount()).isZero();
  }

  @Test
  void degradesByRateOnlyFromTenCallsOn() {
    record("x.x.x....");
    assertThat(breaker.getPhase()).isEqualTo(Phase.CLOSED);
    record(".");
    assertThat(breaker.getPhase()).isEqualTo(Phase.DEGRADED);
    assertThat(breaker.getState()).isEqualTo(State.CLOSED);
  }

  @Test
  void degradedEndsAfterResetTimeoutWithNoFault() {
    List<Phase> phases = new ArrayList<>();
    breaker.onPhaseChange(event -> phases.add(event.to()));
    record("xxx");
    fixture.at(20);
    record(".x");
    assertThat(fixture.at(49).openai().phase()).isEqualTo(Phase.DEGRADED);
    fixture.at(50);
    assertThat(breaker.getPhase()).isEqualTo(Phase.CLOSED);
    record("..........");
    assertThat(phases).containsExactly(Phase.DEGRADED, Phase.CLOSED);
  }

  @Test
  void ratesOpenItOnlyWithOwnConfig() {
    record("xxx.".repeat(50));
    assertThat(breaker.getState()).isEqualTo(State.CLOSED);
    var config = CircuitBreakerConfig.custom().clock(fixture.clock).slidingWindowSize(4).build();
    breaker = OmniCircuitBreaker.of("openai", Profile.API_KEY, config);
    record("x.x.");
    assertThat(breaker.getState()).isEqualTo(State.OPEN);
    breaker.reset();
    IntStream.range(0, 4).forEach(i -> breaker.onSuccess(61, TimeUnit.SECONDS));
    assertThat(breaker.getState()).isEqualTo(State.OPEN);
  }

  @Test
  void aloneItTreatsUnknownErrorsAsTheConfigSays() {
    var config = CircuitBreakerConfig.custom().ignoreExceptions(ArithmeticException.class).build();
    breaker = OmniCircuitBreaker.of("openai", Profile.API_KEY, config);
    breaker.onError(0, TimeUnit.SECONDS, new IllegalStateException());
    breaker.onError(0, TimeUnit.SECONDS, new ArithmeticException());
    breaker.onError(0, TimeUnit.SECONDS, status(400));
    assertThat(breaker.getStatus().failureCount()).isEqualTo(1);
  }

  @Test
  void ownThresholdReplacesTheSharedCount() {
    fixture.omni.setProfile(
        "openai", Profile.custom().threshold(FailureKind.SERVER_ERROR, 7).build());
    record("xxxxxx");
    assertThat(breaker.getPhase()).isEqualTo(Phase.DEGRADED);
    record("x");
    assertThat(breaker.getPhase()).isEqualTo(Phase.OPEN);
  }

  @Test
  void jitterOnlyLengthensByTenPercentAtMost() {
    Set<Duration> waits = new HashSet<>();
    for (int seed = 0; seed < 100; seed++) {
      var random = new SplittableRandom(seed);
      var jittered = new Fixture(Style.GUARD, builder -> builder.jitter(true).random(random));
      jittered.call(CLAUDE, status(401));
      jittered.omni.circuitBreakers().provider("openai").transitionToOpenState();
      Stream.of(A, CLAUDE)
          .forEach(target -> waits.add(jittered.omni.explain(target).retryAfter().orElseThrow()));
    }
    assertThat(waits)
        .hasSizeGreaterThan(100)
        .allSatisfy(wait -> assertThat(wait).isBetween(ofSeconds(30), ofSeconds(33)));
  }

  @Test
  void oneTargetTakesOverOneMinuteToOpenItsProvider() {
    var single = new Fixture(Style.GUARD);
    int reached = 0;
    for (int tenth = 0; single.openai().phase() != Phase.OPEN && tenth < 1200; tenth++) {
      reached += single.at(tenth / 10.0).tryCall(A, status(503)) ? 1 : 0;
    }
    assertThat(single.seconds()).isBetween(70.0, 90.0);
    assertThat(reached).isEqualTo(10);
    assertThat(single.events)
        .filteredOn(OmniEvent.PhaseChanged.class::isInstance)
        .map(event -> ((OmniEvent.PhaseChanged) event).to())
        .containsSubsequence(Phase.DEGRADED, Phase.CLOSED, Phase.OPEN);
  }
}
