package io.github.resilienceomni.store;

import static io.github.resilienceomni.store.support.Node.A;
import static io.github.resilienceomni.store.support.Node.B;
import static io.github.resilienceomni.support.Answers.status;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilienceomni.breaker.OmniCircuitBreakerRegistry;
import io.github.resilienceomni.health.OmniEvent;
import io.github.resilienceomni.health.OmniEvent.HoldEnded.Cause;
import io.github.resilienceomni.health.Phase;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.store.support.MemoryServer;
import io.github.resilienceomni.store.support.Node;
import java.net.ConnectException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract on a store in memory, and the rules that no store has a part in. */
class SharedStateTest extends StoreContract {
  private final MemoryServer server = new MemoryServer();

  @Override
  protected StateStore open() {
    return server;
  }

  @Test
  void aBurstIsOneStepAcrossNodesAndRestarts() {
    Node one = start("one");
    Node two = start("two");
    clock.advance(ofSeconds(1));
    one.omni().guard(A).onError(1, SECONDS, status(429));
    one.tell(two);
    two.omni().guard(A).onError(1, SECONDS, status(429));
    one = restart(one, "one");
    one.omni().guard(A).onError(1, SECONDS, status(429));
    assertThat(one.omni().explain(A).retryAfter()).contains(ofSeconds(3));
    assertThat(two.omni().explain(A).retryAfter()).contains(ofSeconds(3));

    clock.advance(ofSeconds(3));
    one = restart(one, "one");
    one.fail(A, status(429));

    assertThat(one.omni().explain(A).retryAfter()).contains(ofSeconds(6));
  }

  @Test
  void aCallAdmittedBeforeTheNewsCannotLiftTheHold() {
    Node one = start("one");
    Node two = start("two");
    two.cable().cut();
    one.fail(A, status(401));
    clock.advance(ofSeconds(25));
    two.omni().guard(A).acquirePermission();
    two.cable().mend();
    one.tell(two);

    clock.advance(ofSeconds(6));
    two.omni().guard(A).onSuccess(6, SECONDS);
    two.fail(A, status(401));

    assertThat(two.cooldown(A).level()).isEqualTo(2);
  }

  @Test
  void aGoodTrialOrANewSecretFreesTheOthers() {
    Node one = start("one");
    Node two = start("two");
    List<OmniEvent> events = new CopyOnWriteArrayList<>();
    two.omni().onEvent(events::add);
    one.fail(A, status(429, ofHours(92)));
    clock.advance(ofHours(1));
    one.fail(B, status(401));
    one.tell(two);
    assertThat(two.cooldown(A)).isEqualTo(one.cooldown(A));

    one.succeed(A);
    one.omni().secretReplaced("openai", "b");
    one.tell(two);

    assertThat(two.omni().cooldowns().holds()).noneMatch(hold -> hold.provider().equals("openai"));
    assertThat(events)
        .filteredOn(OmniEvent.HoldEnded.class::isInstance)
        .extracting("cause")
        .containsExactly(Cause.TRIAL_SUCCEEDED, Cause.SECRET_REPLACED);
  }

  @Test
  void adoptedStateLeasesAndHealthyCallsAreNotWritten() {
    Node one = start("one");
    Node two = start("two");
    Target healthy = Target.of("anthropic", "a", "claude");
    one.fail(B, status(401));
    trip(one, status(503));
    one.tell(two);
    clock.advance(ofSeconds(30));

    assertThat(two.omni().guard(B).tryAcquirePermission()).isTrue();
    assertThat(two.breaker().getPhase()).isEqualTo(Phase.HALF_OPEN);
    IntStream.range(0, 10_000).forEach(call -> two.succeed(healthy));
    two.close();

    assertThat(two.cable().written).isEmpty();
  }

  @Test
  void countsAreForTheNodesOwnRestartOnly() {
    Node one = start("one");
    Node two = start("two");
    for (int i = 0; i < 4; i++) {
      clock.advance(ofSeconds(6));
      one.fail(A, status(503));
    }
    one.tell(two);
    assertThat(two.breaker().getPhase()).isEqualTo(Phase.CLOSED);
    assertThat(restart(two, "two").breaker().getStatus().failureCount()).isZero();
    assertThat(server.rows()).noneMatch(row -> row.body().contains("\"model\""));

    one = restart(one, "one");
    assertThat(one.breaker().getPhase()).isEqualTo(Phase.DEGRADED);
    one.fail(B, status(503));
    assertThat(one.breaker().getPhase()).isEqualTo(Phase.OPEN);
  }

  @Test
  void aSuccessZeroesTheStoredCount() {
    Node node = start("one");
    IntStream.range(0, 200).forEach(call -> node.succeed(A));
    node.fail(A, status(503));
    node.awaitWritten();
    node.succeed(A);

    assertThat(restart(node, "one").breaker().getStatus().failureCount()).isZero();
  }

  @Test
  void aVerdictThatNetworkErrorsHadAPartInStaysOnItsNode() {
    Node one = start("one");
    Node two = start("two");
    for (int i = 0; i < 5; i++) {
      clock.advance(ofSeconds(10));
      one.fail(A, i < 4 ? new ConnectException() : status(504));
    }
    clock.advance(ofSeconds(30));
    one.fail(A, status(504));
    one.tell(two);

    assertThat(one.omni().lockouts().find(A)).isPresent();
    assertThat(one.breaker().getPhase()).isEqualTo(Phase.OPEN);
    assertThat(two.admits(A)).isTrue();
  }

  @Test
  void aProbeThatMeetsANetworkErrorLengthensOnlyItsOwnWait() {
    Node one = start("one");
    Node two = start("two");
    trip(one, status(503));
    one.tell(two);
    clock.advance(ofSeconds(30));

    two.fail(B, new ConnectException());
    two.tell(one);
    one.succeed(B);
    one.tell(two);

    assertThat(one.breaker().getPhase()).isEqualTo(Phase.CLOSED);
    assertThat(two.omni().explain(B).retryAfter()).contains(ofSeconds(60));
  }

  @Test
  void everyOperatorsMoveSpreadsAndSurvivesARestart() {
    Node one = start("one");
    Node two = start("two");
    CircuitBreaker breaker = one.breaker();
    List<Runnable> moves =
        List.of(
            breaker::transitionToForcedOpenState,
            breaker::transitionToDisabledState,
            breaker::transitionToMetricsOnlyState,
            () -> {
              breaker.transitionToClosedState();
              breaker.transitionToOpenStateFor(ofHours(1));
            },
            () -> breaker.transitionToOpenStateFor(ofSeconds(5)),
            breaker::transitionToClosedState);
    for (Runnable move : moves) {
      move.run();
      one.tell(two);
      for (Node node : List.of(two, start("late"))) {
        assertThat(node.breaker().getState()).isEqualTo(breaker.getState());
        assertThat(node.breaker().getStatus().retryAt())
            .isEqualTo(one.breaker().getStatus().retryAt());
      }
    }
  }

  @Test
  void aManualStateBeatsATripThatRacedWithIt() {
    Node one = start("one");
    Node two = start("two");
    two.cable().cut();
    one.breaker().transitionToDisabledState();
    trip(two, status(503));

    two.cable().mend();
    two.tell(one);
    one.tell(two);

    assertThat(one.breaker().getPhase()).isEqualTo(Phase.DISABLED);
    assertThat(two.breaker().getPhase()).isEqualTo(Phase.DISABLED);
  }

  @Test
  void aStateFromTheConfigIsNeitherSharedNorOverriddenByATrip() {
    Node one = start("one");
    trip(one, status(503));
    one.awaitWritten();
    var config = CircuitBreakerConfig.custom().initialState(CircuitBreaker.State.METRICS_ONLY);
    var registry = OmniCircuitBreakerRegistry.ofDefaults();
    registry.circuitBreaker("openai", config.build());
    var builder =
        Node.builder(clock, "two").circuitBreakers(registry).provider("openai", Profile.API_KEY);

    try (var two = new Node(builder.store(server).build(), server)) {
      two.tell(one);
      assertThat(two.breaker().getPhase()).isEqualTo(Phase.METRICS_ONLY);
      assertThat(one.breaker().getPhase()).isEqualTo(Phase.OPEN);
    }
  }

  @Test
  void aBreakerThatIsRemovedAndMadeAgainTakesOnTheStoredState() {
    Node node = start("one");
    node.breaker().transitionToForcedOpenState();

    node.omni().circuitBreakers().remove("openai").orElseThrow().reset();

    assertThat(node.omni().circuitBreakers().circuitBreaker("openai").getState())
        .isEqualTo(CircuitBreaker.State.FORCED_OPEN);
  }

  private Boolean callOnlyA(Node node) {
    var call = node.omni().route(List.of(A)).executeAsync(target -> completedFuture("ok"));
    clock.advance(ofSeconds(3));
    return call.toCompletableFuture().handle((answer, error) -> error == null).getNow(null);
  }

  @Test
  void aLastResortPassesAnotherNodesGuessAndEndsItForAll() {
    Node one = start("one");
    Node two = start("two");
    IntStream.range(0, 3).forEach(call -> callOnlyA(two));
    trip(one, status(503));
    one.tell(two);
    assertThat(two.admits(A)).isFalse();

    assertThat(callOnlyA(two)).isTrue();
    two.tell(one);

    assertThat(one.admits(A)).isTrue();
  }

  @Test
  void aLastResortPassesNoWaitOrOpeningThatAnotherNodeWasGiven() {
    Node one = start("one");
    Node two = start("two");
    IntStream.range(0, 3).forEach(call -> callOnlyA(two));
    one.fail(A, status(429, ofSeconds(10)));
    one.tell(two);
    assertThat(callOnlyA(two)).isFalse();

    clock.advance(ofSeconds(10));
    one.breaker().transitionToOpenState();
    one.tell(two);
    assertThat(callOnlyA(two)).isFalse();
  }

  @Test
  void aRestartWithANewKeyServesCallsDespiteTheStoredHold() {
    Node node = start("one");
    node.fail(A, status(401));
    assertThat(callOnlyA(node)).isFalse();

    node = restart(node, "one");
    assertThat(node.admits(A)).isFalse();

    assertThat(callOnlyA(node)).isTrue();
    assertThat(node.admits(A)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLongerGuessThatRacedWithAWaitOrAnOpeningDoesNotHideIt(boolean byOperator) {
    Node one = start("one");
    Node two = start("two");
    IntStream.range(0, 3).forEach(call -> List.of(one, two).forEach(this::callOnlyA));
    two.cable().cut();
    if (byOperator) {
      trip(two, status(503));
      one.breaker().transitionToOpenStateFor(ofSeconds(20));
    } else {
      two.fail(A, status(402));
      one.fail(A, status(429, ofSeconds(20)));
    }
    two.cable().mend();
    one.tell(two);
    two.tell(one);

    assertThat(List.of(callOnlyA(one), callOnlyA(two))).containsOnly(false);
    clock.advance(ofSeconds(14));
    assertThat(two.admits(A)).isFalse();
    assertThat(callOnlyA(two)).isTrue();
  }
}
