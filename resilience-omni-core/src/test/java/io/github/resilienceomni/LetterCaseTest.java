package io.github.resilienceomni;

import static io.github.resilienceomni.support.Fixture.A;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.store.support.MemoryServer;
import io.github.resilienceomni.support.Style;
import io.github.resilienceomni.testkit.ManualClock;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LetterCaseTest {
  private static final Target OTHER_PROVIDER = Target.of("OpenAI", "a", "gpt");
  private static final Target OTHER_CONNECTION = Target.of("openai", "A", "gpt");
  private static final Target OTHER_MODEL = Target.of("openai", "a", "GPT");

  private final ManualClock clock = new ManualClock();
  private final Omni omni = Omni.builder().clock(clock).build();

  private static void assertRejected(String wrong, String right, ThrowingCallable... uses) {
    for (ThrowingCallable use : uses) {
      assertThatIllegalArgumentException()
          .isThrownBy(use)
          .withMessageContainingAll("'" + wrong + "'", "only in case", "'" + right + "'");
    }
  }

  private ThrowingCallable[] usesOf(Target target) {
    String provider = target.provider();
    String connection = target.connection();
    return new ThrowingCallable[] {
      () -> omni.guard(target),
      () -> omni.route(List.of(target)),
      () -> omni.explain(target),
      () -> omni.setQuotaGroup(provider, connection, "acme"),
      () -> omni.secretReplaced(provider, connection),
      () -> omni.tokenRefresh().register(provider, connection, () -> "token"),
      () -> omni.tokenRefresh().refresh(provider, connection, () -> "token"),
      () -> omni.cooldowns().cooldown(provider, connection),
      () -> omni.cooldowns().hold(provider, connection, ofHours(1), "test"),
      () -> omni.cooldowns().find(provider, connection),
      () -> omni.cooldowns().release(provider, connection),
      () -> omni.lockouts().lockout(target),
      () -> omni.lockouts().hold(target, ofHours(1), "test"),
      () -> omni.lockouts().release(target)
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"declared", "routed", "guarded", "stacked"})
  void anotherSpellingIsRejectedEverywhere(String how) {
    switch (how) {
      case "declared" -> omni.setQuotaGroup("openai", "a", null);
      case "routed" -> omni.route(List.of(A));
      case "guarded" -> omni.guard(A);
      default -> Style.layers(omni, A);
    }
    assertRejected("OpenAI", "openai", usesOf(OTHER_PROVIDER));
    assertRejected("A", "a", usesOf(OTHER_CONNECTION));
    assertRejected(
        "OpenAI",
        "openai",
        () -> omni.circuitBreakers().provider("OpenAI"),
        () -> omni.circuitBreakers().circuitBreaker("OpenAI"),
        () -> omni.circuitBreakers().circuitBreaker("OpenAI", CircuitBreakerConfig.ofDefaults()),
        () -> omni.setProfile("OpenAI", Profile.LOCAL),
        () -> omni.reset("OpenAI"));
    assertThat(omni.health().providers()).hasSize(1);
    assertThat(omni.guard(A).tryAcquirePermission()).isTrue();
    assertThat(omni.guard(Target.of("anthropic", "A", "gpt")).tryAcquirePermission()).isTrue();
  }

  @Test
  void declarationsAreCheckedWhereTheyAreGiven() {
    OmniBuilder builder = Omni.builder().quotaGroup("openai", "acme", "a");
    assertRejected("Acme", "acme", () -> builder.quotaGroup("openai", "Acme", "b"));
    assertRejected("A", "a", () -> builder.connection("openai", "A"));
    assertRejected("OpenAI", "openai", () -> builder.provider("OpenAI", Profile.LOCAL));
    try (Omni built = builder.quotaGroup("anthropic", "Acme", "A").build()) {
      assertRejected("Acme", "acme", () -> built.setQuotaGroup("openai", "b", "Acme"));
    }
  }

  @Test
  void onlyAnOperatorsSpellingOfModelsIsChecked() {
    omni.route(List.of(A));
    assertRejected(
        "GPT",
        "gpt",
        () -> omni.lockouts().hold(OTHER_MODEL, ofHours(1), "test"),
        () -> omni.lockouts().release(OTHER_MODEL));
    omni.guard(OTHER_MODEL);
    omni.lockouts().hold(OTHER_MODEL, ofHours(1), "test");
    omni.lockouts().hold(A, ofHours(1), "test");
    assertThat(omni.lockouts().count()).isEqualTo(2);
  }

  @Test
  void oneOffModelsAreForgottenAndAliasesAreNot() {
    omni.guard(A);
    for (int model = 0; model < 5000; model++) {
      omni.guard(Target.of("openai", "a", "model-" + model));
    }
    assertThat(omni.lockouts().find(Target.of("openai", "a", "MODEL-0"))).isEmpty();
    assertRejected("A", "a", usesOf(OTHER_CONNECTION));
  }

  @Test
  void removingTheBreakerFreesItsSpelling() {
    omni.circuitBreakers().provider("OpenAI");
    assertRejected("openai", "OpenAI", () -> omni.guard(A));
    omni.circuitBreakers().remove("OpenAI");
    assertThat(omni.guard(A).tryAcquirePermission()).isTrue();
  }

  @Test
  void storedTyposDoNotLockTheRightNamesOut() {
    var server = new MemoryServer();
    try (Omni before = Omni.builder().clock(clock).store(server).build()) {
      before.circuitBreakers().provider("OpenAI").transitionToForcedOpenState();
      before.cooldowns().hold("OpenAI", "A", ofHours(1), "test");
    }
    try (Omni after = Omni.builder().clock(clock).store(server).build()) {
      assertThat(after.guard(A).tryAcquirePermission()).isTrue();
      after.circuitBreakers().provider("OpenAI").reset();
      assertThat(after.cooldowns().find("OpenAI", "A")).isPresent();
      after.cooldowns().release("OpenAI", "A");
      assertThat(after.cooldowns().holds()).isEmpty();
    }
  }
}
