package io.github.resilienceomni.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilienceomni.Omni;
import io.github.resilienceomni.failure.UpstreamException;
import io.github.resilienceomni.provider.Target;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** However a method is declared, it is either guarded or refused, and never silently left out. */
class OmniGuardDeclarationsTest {
  private static final Target TARGET = Target.of("p", "c", "m");
  private static final UpstreamException BAD_KEY = new UpstreamException(401, null, null);
  private static final ApplicationContextRunner RUNNER =
      BeansTest.STARTER.withConfiguration(AutoConfigurations.of(AopAutoConfiguration.class));

  private static <T> void with(Class<T> type, BiConsumer<T, Omni> check) {
    RUNNER
        .withBean(type)
        .run(context -> check.accept(context.getBean(type), context.getBean(Omni.class)));
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of(Misspelt.class, "#reqest is no parameter"),
        Arguments.of(Unset.class, "${app.missing}"),
        Arguments.of(Blank.class, "model must not be blank"),
        Arguments.of(Pending.class, "cannot follow java.util.concurrent.Future"),
        Arguments.of(Flowing.class, "cannot follow java.util.concurrent.Flow$Publisher"),
        Arguments.of(Private.class, "private, static or final"),
        Arguments.of(Static.class, "private, static or final"),
        Arguments.of(Final.class, "private, static or final"));
  }

  @ParameterizedTest
  @MethodSource
  void mistakes(Class<?> bean, String message) {
    RUNNER
        .withBean(bean)
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasMessageContainingAll(bean.getSimpleName() + ".ask", message));
  }

  @ParameterizedTest
  @ValueSource(classes = {Overriding.class, Inheriting.class})
  void aTypeVariableIsWhatTheBeanMakesOfIt(Class<? extends Echo<Mono<String>>> type) {
    with(
        type,
        (bean, omni) -> {
          assertThatThrownBy(bean.echo(Mono.error(BAD_KEY))::block).isSameAs(BAD_KEY);
          assertThat(omni.explain(TARGET).available()).isFalse();
        });
  }

  @Test
  void anUndeclaredAsynchronousResultIsRefusedAndCountsForNothing() {
    with(
        Client.class,
        (client, omni) -> {
          var breaker = omni.circuitBreakers().provider("p");
          breaker.transitionToOpenState();
          breaker.transitionToHalfOpenState();
          for (Object pending : new Object[] {Mono.never(), new CompletableFuture<>()}) {
            assertThatThrownBy(() -> client.anything(pending))
                .hasMessageContainingAll("Client.anything", "declare");
          }
          assertThat(breaker.getState().name()).isEqualTo("HALF_OPEN");
          assertThat(client.anything("plain")).isEqualTo("plain");
        });
  }

  @Test
  void anErrorWhileAPublisherIsMadeIsItsOutcome() {
    with(
        Client.class,
        (client, omni) -> {
          assertThatThrownBy(() -> client.eagerMono().block()).isSameAs(BAD_KEY);
          assertThat(omni.cooldowns().count()).isOne();
          omni.resetAll();
          assertThatThrownBy(() -> client.eagerFlux().blockLast()).isSameAs(BAD_KEY);
          assertThat(omni.cooldowns().count()).isOne();
        });
  }

  @Test
  void aMissingPartNamesNoTarget() {
    with(
        Client.class,
        (client, omni) -> {
          assertThatThrownBy(() -> client.named(null, Optional.of("m")))
              .hasMessageContainingAll("Client.named", "connection is null");
          assertThatThrownBy(() -> client.named(1, Optional.empty()))
              .hasMessageContainingAll("Client.named", "model is null");
          omni.lockouts().hold(Target.of("p", "key-1", "m"), Duration.ofHours(1), "test");
          assertThatThrownBy(() -> client.named(1, Optional.of("m")))
              .isInstanceOf(CallNotPermittedException.class);
        });
  }

  @Test
  void anAnnotatedTypeCoversWhatItInherits() {
    RUNNER
        .withBean("subclass", Subclass.class)
        .withBean(
            "declarative",
            GuardedApi.class,
            () -> (GuardedApi) new ProxyFactory((GuardedApi) () -> "ok").getProxy())
        .run(
            context -> {
              context.getBean(Omni.class).guard(TARGET).transitionToOpenState();
              assertThat(context.getBeansOfType(Api.class).values())
                  .hasSize(2)
                  .allSatisfy(
                      api ->
                          assertThatThrownBy(api::ask)
                              .isInstanceOf(CallNotPermittedException.class));
            });
  }

  interface Echo<T> {
    @OmniGuard(provider = "p", connection = "c", model = "m")
    default T echo(T value) {
      return value;
    }
  }

  static class Inheriting implements Echo<Mono<String>> {}

  static class Overriding implements Echo<Mono<String>> {
    @Override
    public Mono<String> echo(Mono<String> value) {
      return value;
    }
  }

  interface Api {
    String ask();
  }

  @OmniGuard(provider = "p", connection = "c", model = "m")
  interface GuardedApi extends Api {}

  static class Base implements Api {
    @Override
    public String ask() {
      return "ok";
    }
  }

  @OmniGuard(provider = "p", connection = "c", model = "m")
  static class Subclass extends Base {}

  @OmniGuard(provider = "p", connection = "c", model = "m")
  static class Client {
    public <T> T anything(T value) {
      return value;
    }

    public Mono<String> eagerMono() {
      throw BAD_KEY;
    }

    public Flux<String> eagerFlux() {
      throw BAD_KEY;
    }

    @OmniGuard(provider = "p", connection = "key-#{#number}", model = "#model")
    public void named(Integer number, Optional<String> model) {}
  }

  @Test
  void aPropertyKeepsTheSpellingOfItsYaml() {
    RUNNER
        .withInitializer(new Yaml("app.version: 4.10"))
        .withBean(Versioned.class)
        .run(
            context -> {
              Omni omni = context.getBean(Omni.class);
              omni.lockouts().hold(Target.of("p", "c", "m-4.10"), Duration.ofHours(1), "test");
              assertThatThrownBy(context.getBean(Versioned.class)::ask)
                  .isInstanceOf(CallNotPermittedException.class);
            });
  }

  static class Versioned {
    @OmniGuard(provider = "p", connection = "c", model = "m-${app.version}")
    public void ask() {}
  }

  static class Misspelt {
    @OmniGuard(provider = "p", connection = "c", model = "#reqest.model")
    public void ask(Object request) {}
  }

  static class Unset {
    @OmniGuard(provider = "${app.missing}", connection = "c", model = "m")
    public void ask() {}
  }

  static class Blank {
    @OmniGuard(provider = "p", connection = "#alias", model = "${app.model:}")
    public void ask(String alias) {}
  }

  static class Pending {
    @OmniGuard(provider = "p", connection = "c", model = "m")
    public Future<String> ask() {
      return null;
    }
  }

  static class Flowing {
    @OmniGuard(provider = "p", connection = "c", model = "m")
    public Flow.Publisher<String> ask() {
      return null;
    }
  }

  @OmniGuard(provider = "p", connection = "c", model = "m")
  static class Private {
    public void first() {}

    @OmniGuard(provider = "p", connection = "c", model = "n")
    private void ask() {}

    public void last() {}
  }

  static class Static {
    @OmniGuard(provider = "p", connection = "c", model = "m")
    public static void ask() {}
  }

  static class Final {
    @OmniGuard(provider = "p", connection = "c", model = "m")
    public final void ask() {}
  }
}
