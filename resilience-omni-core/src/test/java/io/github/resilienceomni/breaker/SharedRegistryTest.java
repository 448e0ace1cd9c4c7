package io.github.resilienceomni.breaker;

import static io.github.resilienceomni.support.Answers.OK;
import static io.github.resilienceomni.support.Fixture.A;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.SlidingWindowType;
import io.github.resilienceomni.Omni;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.support.Fixture;
import io.github.resilienceomni.support.Style;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The default config reaches no provider, whenever and however its breaker was made. */
class SharedRegistryTest {
  private static final CircuitBreakerConfig IMPATIENT =
      CircuitBreakerConfig.custom()
          .slidingWindow(4, 4, SlidingWindowType.TIME_BASED)
          .slowCallDurationThreshold(ofSeconds(2))
          .recordResult(OK::equals)
          .build();

  private static Omni join(OmniCircuitBreakerRegistry registry) {
    return new Fixture(Style.GUARD, builder -> builder.circuitBreakers(registry)).omni;
  }

  @ParameterizedTest
  @CsvSource({"before, false", "before, true", "after, false", "after, true", "declared, true"})
  void slowCallsLeaveItClosed(String when, boolean asTheAnnotationDoes) {
    var registry = OmniCircuitBreakerRegistry.of(IMPATIENT);
    Omni omni = when.equals("before") ? null : join(registry);
    if (when.equals("declared")) {
      omni.setProfile("openai", Profile.API_KEY);
    }
    CircuitBreaker early =
        asTheAnnotationDoes
            ? registry.circuitBreaker("openai", registry.getDefaultConfig())
            : registry.circuitBreaker("openai");
    if (!when.equals("declared")) {
      (omni == null ? join(registry) : omni).guard(A);
    }
    CircuitBreaker other = registry.circuitBreaker("database");
    for (int call = 0; call < 10; call++) {
      early.onResult(5, TimeUnit.SECONDS, OK);
      other.onSuccess(5, TimeUnit.SECONDS);
    }
    assertThat(registry.circuitBreaker("openai")).isSameAs(early);
    assertThat(early.getState()).isEqualTo(State.CLOSED);
    assertThat(early.getMetrics().getNumberOfSlowCalls()).isZero();
    assertThat(early.getMetrics().getNumberOfSuccessfulCalls()).isEqualTo(10);
    assertThat(other.getState()).isEqualTo(State.OPEN);
  }

  @ParameterizedTest
  @EnumSource
  void theInitialStateGoesToo(State initial) {
    var config = CircuitBreakerConfig.custom().initialState(initial).build();
    var registry = OmniCircuitBreakerRegistry.of(config);
    CircuitBreaker early = registry.circuitBreaker("openai");
    join(registry).guard(A);
    assertThat(early.getState()).isEqualTo(State.CLOSED);
  }

  @Test
  void anOperatorsMoveStands() {
    var registry = OmniCircuitBreakerRegistry.of(IMPATIENT);
    registry.circuitBreaker("openai").transitionToForcedOpenState();
    assertThat(join(registry).guard(A).getState()).isEqualTo(State.FORCED_OPEN);
  }
}
