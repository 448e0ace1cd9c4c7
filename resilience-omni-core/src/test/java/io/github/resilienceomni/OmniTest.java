package io.github.resilienceomni;

import static io.github.resilienceomni.support.Answers.OK;
import static io.github.resilienceomni.support.Answers.modelRateLimit;
import static io.github.resilienceomni.support.Answers.response;
import static io.github.resilienceomni.support.Answers.status;
import static io.github.resilienceomni.support.Fixture.A;
import static io.github.resilienceomni.support.Fixture.A_MINI;
import static io.github.resilienceomni.support.Fixture.B;
import static io.github.resilienceomni.support.Fixture.C;
import static io.github.resilienceomni.support.Fixture.CLAUDE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.resilienceomni.breaker.OmniCircuitBreaker;
import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureClassifier;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.health.CallListener;
import io.github.resilienceomni.health.Explanation;
import io.github.resilienceomni.health.Layer;
import io.github.resilienceomni.health.OmniEvent;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.provider.ProfileBuilder;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.CallOptions;
import io.github.resilienceomni.route.RouteBuilder;
import io.github.resilienceomni.route.Tier;
import io.github.resilienceomni.support.Fixture;
import io.github.resilienceomni.support.Logs;
import io.github.resilienceomni.support.Style;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class OmniTest {
  private final Fixture fixture =
      new Fixture(Style.GUARD, builder -> builder.provider("openai", Profile.API_KEY));
  private final Omni omni = fixture.omni;

  private static void assertNames(String setting, ThrowingCallable badInput) {
    assertThatThrownBy(badInput)
        .isInstanceOfAny(IllegalArgumentException.class, NullPointerException.class)
        .hasMessageContaining(setting);
  }

  @Test
  void badNamesFailWhereTheyAreGiven() {
    for (String bad : new String[] {null, "", " \t", "two\nlines", "x".repeat(2049)}) {
      assertNames("provider", () -> Target.of(bad, "a", "m"));
      assertNames("connection", () -> Target.of("p", bad, "m"));
      assertNames("model", () -> Target.of("p", "a", bad));
      assertNames("provider", () -> Omni.builder().provider(bad, Profile.LOCAL));
      assertNames("group", () -> Omni.builder().quotaGroup("p", bad, "a"));
      assertNames("connection", () -> omni.cooldowns().cooldown("p", bad));
      assertNames("name", () -> omni.route(bad));
      assertNames("reason", () -> omni.lockouts().hold(A, ofSeconds(1), bad));
    }
    assertNames("name", () -> OmniCircuitBreaker.ofDefaults(" "));
    assertNames("name", () -> OmniCircuitBreaker.ofDefaults(null));
    assertNames("only in case", () -> omni.guard(Target.of("OpenAI", "a", "gpt")));
    assertThat(Target.of(" openai", "a\r\n", "gpt ")).isEqualTo(A);
  }

  @Test
  void everyDurationOfProfilesAndRoutesRejectsNegatives() {
    int checked = 0;
    for (var builder :
        Map.<Class<?>, Object>of(
                ProfileBuilder.class, Profile.custom(), RouteBuilder.class, omni.route("chat"))
            .entrySet()) {
      for (var setter : builder.getKey().getMethods()) {
        if (Arrays.equals(setter.getParameterTypes(), new Class<?>[] {Duration.class})) {
          assertThatThrownBy(() -> setter.invoke(builder.getValue(), ofSeconds(-1)))
              .cause()
              .hasMessageStartingWith(setter.getName());
          checked++;
        }
      }
    }
    assertThat(checked).isGreaterThan(15);
  }

  @Test
  void otherBadSettingsFailWhereTheyAreGiven() {
    assertNames(
        "degradedAt (6) must not be above openAt (5)",
        () -> Profile.custom().degradedAt(6).build());
    assertNames("resetMultiplier", () -> Profile.custom().resetMultiplier(Double.NaN));
    assertNames("threshold", () -> Profile.custom().threshold(FailureKind.AUTH, 0));
    assertNames("duration", () -> omni.cooldowns().hold("p", "a", ofSeconds(-1), "test"));
    assertNames("deadline", () -> CallOptions.none().withDeadline(ofSeconds(-1)));
    assertNames("targets", () -> omni.route(List.of()));
    assertNames("twice", () -> omni.route(List.of(A, B, A)));
    assertNames("weight", () -> Tier.weighted(Map.of(A, 0)));
    assertNames(
        "quotaGroup", () -> Omni.builder().quotaGroup("p", "one", "a").quotaGroup("p", "two", "a"));
  }

  @Test
  void throwingListenersAreLoggedAndChangeNothing() {
    List<OmniEvent> later = new ArrayList<>();
    omni.onEvent(event -> Objects.requireNonNull(null, "event listener"));
    omni.onEvent(later::add);
    omni.addRouteListener(route -> Objects.requireNonNull(null, "route listener"));
    try (var logs = new Logs()) {
      assertThat(
              omni.route(List.of(A, B))
                  .<Object, RuntimeException>execute(
                      target -> target.equals(A) ? response(401, "") : OK))
          .isEqualTo(OK);
      assertThat(logs.text()).contains("event listener", "route listener");
    }
    assertThat(later).hasSize(1);
    fixture.assertRejected(A);
  }

  @Test
  void explainGivesReasonPerLayerAndTheLongestWait() {
    fixture.call(A, status(404));
    fixture.call(A_MINI, status(429, ofSeconds(90)));
    Explanation why = omni.explain(A);
    assertThat(why.reasons())
        .map(Explanation.Reason::available)
        .containsExactly(true, false, false);
    assertThat(why.retryAfter()).contains(ofSeconds(90));
    assertThat(why.reason(Layer.MODEL).text()).contains("MODEL_UNAVAILABLE", "404");
    assertThat(omni.explain(Target.of("unheard-of", "a", "m")).available()).isTrue();
    assertThat(omni.circuitBreakers().find("unheard-of")).isEmpty();
  }

  @Test
  void healthShowsEveryLayer() {
    omni.setQuotaGroup("openai", "a", "acme");
    omni.setQuotaGroup("openai", "b", "acme");
    omni.route("chat").targets(List.of(A_MINI, C, CLAUDE)).build();
    fixture.call(A, modelRateLimit());
    omni.cooldowns().hold("openai", "c", ofSeconds(5), "test");
    omni.circuitBreakers().provider("anthropic").transitionToOpenState();
    List<String> cells = new ArrayList<>();
    for (var provider : omni.health().providers()) {
      for (var connection : provider.connections()) {
        connection
            .models()
            .forEach(
                model ->
                    cells.add(
                        connection.name()
                            + " "
                            + model.name()
                            + " "
                            + connection.available()
                            + " "
                            + model.available()));
      }
    }
    assertThat(cells)
        .containsExactly(
            "a claude false false",
            "a gpt true false",
            "a mini true true",
            "b gpt true false",
            "c gpt false false");
  }

  @Test
  void resetClearsOneProviderInAllLayers() {
    fixture.call(A, status(404));
    fixture.call(A_MINI, status(401));
    fixture.call(CLAUDE, status(401));
    omni.circuitBreakers().provider("openai").transitionToForcedOpenState();
    omni.reset("openai");
    fixture.call(A, OK);
    fixture.assertRejected(CLAUDE);
    omni.resetAll();
    fixture.call(CLAUDE, OK);
  }

  @Test
  void stackedLayersClassifyAndReportOnce() {
    var classified = new AtomicInteger();
    var classifier =
        FailureClassifier.custom()
            .errorRule(
                Throwable.class,
                (provider, error, now) -> {
                  classified.incrementAndGet();
                  return Optional.empty();
                })
            .build();
    var stacked = new Fixture(Style.STACKED, builder -> builder.classifier(classifier));
    List<FailureKind> reported = new ArrayList<>();
    stacked.omni.addCallListener(
        new CallListener() {
          @Override
          public void onFailure(String provider, Failure failure) {
            reported.add(failure.kind());
          }
        });
    Stream.of(400, 500, 404).forEach(code -> stacked.call(A, status(code)));
    stacked.call(B, status(401));
    assertThat(classified).hasValue(4);
    assertThat(reported)
        .containsExactly(
            FailureKind.BAD_REQUEST,
            FailureKind.SERVER_ERROR,
            FailureKind.MODEL_UNAVAILABLE,
            FailureKind.AUTH);
  }

  @Test
  void neutralKindsTakeNoThreshold() {
    for (FailureKind kind : FailureKind.values()) {
      if (kind.isNeutral()) {
        assertNames(kind + " is neutral", () -> Profile.custom().threshold(kind, 2));
        assertNames(kind + " is neutral", () -> Profile.custom().threshold(kind, 2, ofSeconds(1)));
      } else {
        assertThat(Profile.custom().threshold(kind, 2).build().thresholds()).containsKey(kind);
      }
    }
  }

  @Test
  void openAtLowersDegradedAtUnlessThatWasSet() {
    ProfileBuilder builder = Profile.custom().openAt(2);
    assertThat(builder.build().degradedAt()).isEqualTo(2);
    assertThat(builder.openAt(9).build().degradedAt()).isEqualTo(3);
    assertThat(Profile.OAUTH.toBuilder().openAt(1).build().degradedAt()).isOne();
    assertNames("degradedAt (3)", () -> Profile.custom().degradedAt(3).openAt(2).build());
  }
}
