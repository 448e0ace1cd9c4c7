package io.github.resilienceomni.parity;

import static io.github.resilienceomni.support.Answers.OK;
import static io.github.resilienceomni.support.Answers.error;
import static io.github.resilienceomni.support.Answers.status;
import static io.github.resilienceomni.support.Fixture.A;
import static io.github.resilienceomni.support.Fixture.B;
import static io.github.resilienceomni.support.Fixture.C;
import static io.github.resilienceomni.support.Fixture.CLAUDE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilienceomni.Omni;
import io.github.resilienceomni.breaker.OmniCircuitBreaker;
import io.github.resilienceomni.breaker.OmniCircuitBreakerRegistry;
import io.github.resilienceomni.health.BreakerStatus;
import io.github.resilienceomni.health.Phase;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.support.Fixture;
import io.github.resilienceomni.support.Style;
import io.vavr.control.Try;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RegistryParityTest {
  private static final CircuitBreakerConfig SMALL =
      CircuitBreakerConfig.custom().slidingWindowSize(3).build();
  private static final Map<String, CircuitBreakerConfig> CONFIGS =
      Map.of("default", CircuitBreakerConfig.custom().slidingWindowSize(7).build(), "small", SMALL);

  private static List<String> transcript(CircuitBreakerRegistry registry) {
    List<String> seen = new ArrayList<>();
    registry.getEventPublisher().onEvent(event -> seen.add(event.getEventType().name()));
    CircuitBreaker foreign = CircuitBreaker.ofDefaults("foreign");
    Map<String, String> tags = Map.of("zone", "b", "tier", "1");
    List<Callable<Object>> steps =
        List.of(
            () -> registry.circuitBreaker("a"),
            () -> registry.circuitBreaker("a", SMALL),
            () -> registry.circuitBreaker("b", tags),
            () -> registry.circuitBreaker("c", SMALL, tags),
            () -> registry.circuitBreaker("d", "small"),
            () -> registry.circuitBreaker("e", "small", tags),
            () -> registry.circuitBreaker("f", () -> SMALL),
            () -> registry.circuitBreaker(" g:/ ", () -> SMALL, tags),
            () -> registry.circuitBreaker("h", "missing"),
            () -> registry.circuitBreaker("h", (CircuitBreakerConfig) null),
            () -> registry.circuitBreaker("h", (Supplier<CircuitBreakerConfig>) null),
            () -> registry.circuitBreaker("h", () -> null),
            () -> registry.circuitBreaker(null),
            () -> registry.replace("a", foreign),
            () -> registry.circuitBreaker("a"),
            () -> registry.replace("absent", foreign),
            () -> registry.remove("b"),
            () -> registry.remove("b"),
            () -> registry.find("b"),
            () -> registry.removeConfiguration("default"),
            () ->
                registry.getAllCircuitBreakers().stream()
                    .map(CircuitBreaker::getName)
                    .sorted()
                    .toList(),
            registry::getTags);
    for (Callable<Object> step : steps) {
      Object result = Try.ofCallable(step).getOrElseGet(error -> error);
      seen.add(
          result instanceof CircuitBreaker breaker
              ? breaker
                  + " "
                  + breaker.getTags()
                  + " "
                  + breaker.getCircuitBreakerConfig().getSlidingWindowSize()
              : result.toString());
    }
    return seen;
  }

  @Test
  void answersAsTheStockRegistryDoes() {
    Map<String, String> tags = Map.of("zone", "a");
    assertThat(transcript(OmniCircuitBreakerRegistry.of(CONFIGS, tags)))
        .isEqualTo(transcript(CircuitBreakerRegistry.of(CONFIGS, tags)));
    assertThat(transcript(OmniCircuitBreakerRegistry.ofDefaults()))
        .isEqualTo(transcript(CircuitBreakerRegistry.ofDefaults()));
    assertThat(transcript(OmniCircuitBreakerRegistry.of(SMALL)))
        .isEqualTo(transcript(CircuitBreakerRegistry.of(SMALL)));
  }

  @Test
  void sharedRegistryGivesProfilesToProvidersOnly() {
    var registry = OmniCircuitBreakerRegistry.ofDefaults();
    var madeEarlier = (OmniCircuitBreaker) registry.circuitBreaker("openai");
    var fixture =
        new Fixture(
            Style.GUARD,
            builder -> builder.circuitBreakers(registry).provider("openai", Profile.LOCAL));
    fixture.call(CLAUDE, OK);
    assertThat(madeEarlier.getProfile()).contains(Profile.LOCAL);
    assertThat(((OmniCircuitBreaker) registry.circuitBreaker("anthropic")).getProfile())
        .contains(Profile.API_KEY);
    assertThat(((OmniCircuitBreaker) registry.circuitBreaker("database")).getProfile()).isEmpty();
    assertThatThrownBy(() -> Omni.builder().circuitBreakers(registry).build())
        .hasMessageContaining("another Omni");
    fixture.omni.close();
    assertThat(Omni.builder().circuitBreakers(registry).build().circuitBreakers())
        .isSameAs(registry);
  }

  @ParameterizedTest
  @EnumSource(names = {"GUARD", "BLOCKING"})
  void callsFollowRemovedAndReplacedBreakers(Style style) {
    var fixture = new Fixture(style);
    OmniCircuitBreakerRegistry registry = fixture.omni.circuitBreakers();
    registry.provider("openai").transitionToForcedOpenState();
    fixture.assertRejected(A);
    registry.remove("openai");
    fixture.call(A, OK);
    registry.replace("openai", OmniCircuitBreaker.of("openai", Profile.LOCAL));
    fixture.call(A, status(500));
    fixture.call(B, status(500));
    fixture.assertFreeAt(C, 15);
    assertThatThrownBy(() -> registry.replace("openai", CircuitBreaker.ofDefaults("openai")))
        .hasMessageContaining("OmniCircuitBreaker");
  }

  @Test
  void resetAllClosesEveryBreaker() {
    var registry = OmniCircuitBreakerRegistry.ofDefaults();
    registry.circuitBreaker("b").transitionToOpenState();
    registry.provider("a").transitionToForcedOpenState();
    assertThat(registry.statuses())
        .map(BreakerStatus::phase)
        .containsExactly(Phase.FORCED_OPEN, Phase.OPEN);
    registry.resetAll();
    assertThat(registry.statuses())
        .map(BreakerStatus::phase)
        .containsExactly(Phase.CLOSED, Phase.CLOSED);
  }

  @Test
  void defaultConfigDoesNotOpenProviders() {
    var impatient =
        CircuitBreakerConfig.from(SMALL).slowCallDurationThreshold(ofSeconds(2)).build();
    var registry = OmniCircuitBreakerRegistry.of(impatient);
    registry.circuitBreaker("anthropic", CircuitBreakerConfig.from(impatient).build());
    Omni omni = new Fixture(Style.GUARD, builder -> builder.circuitBreakers(registry)).omni;
    for (int call = 0; call < 3; call++) {
      omni.guard(A).onSuccess(10, TimeUnit.SECONDS);
      omni.guard(CLAUDE).onSuccess(10, TimeUnit.SECONDS);
    }
    assertThat(omni.explain(A).available()).isTrue();
    assertThat(omni.explain(CLAUDE).available()).isFalse();
  }
}
