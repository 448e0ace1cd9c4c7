package io.github.resilienceomni.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureClassifier;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.health.BreakerStatus;
import io.github.resilienceomni.health.Phase;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.testkit.FakeProvider;
import io.github.resilienceomni.testkit.ManualClock;
import io.github.resilienceomni.testkit.Reply;
import io.github.resilienceomni.token.RefreshNotPermittedException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Mono;

class ReturnedEntityTest {
  private static final Target TARGET = Target.of("p", "c", "m");

  private static App app;
  private static Omni omni;
  private static Client client;

  enum Form {
    PLAIN,
    UNDECLARED,
    STAGE,
    MONO,
    HANDLER;

    Object give(ResponseEntity<?> entity) {
      return switch (this) {
        case PLAIN -> client.plain(entity);
        case UNDECLARED -> client.undeclared(entity);
        case STAGE -> client.stage(entity).toCompletableFuture().join();
        case MONO -> client.mono(entity).block();
        case HANDLER -> client.handler(entity);
      };
    }
  }

  @BeforeAll
  static void start() {
    app = new App(WebApplicationType.NONE, new Yaml("a: b"), Apps.Base.class, Clients.class);
    omni = app.omni();
    client = app.context.getBean(Client.class);
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  @BeforeEach
  void reset() {
    omni.resetAll();
  }

  private static BreakerStatus breaker() {
    return omni.circuitBreakers().provider("p").getStatus();
  }

  private static void makeAProbeDue() {
    omni.circuitBreakers().provider("p").transitionToOpenState();
    ((ManualClock) omni.clock()).advance(Duration.ofMinutes(1));
  }

  @ParameterizedTest
  @EnumSource
  void aRateLimitHoldsForItsWaitAndStillReachesTheCaller(Form form) {
    var limited = ResponseEntity.status(429).header("Retry-After", "17").build();
    assertThat(form.give(limited)).isSameAs(limited);
    assertThat(omni.explain(TARGET).retryAfter()).hasValue(Duration.ofSeconds(17));
  }

  @ParameterizedTest
  @EnumSource
  void aServerErrorCountsAndASuccessZeroesTheCount(Form form) {
    form.give(ResponseEntity.status(503).body(Map.of("status", "down")));
    assertThat(breaker().failureCount()).isOne();
    form.give(ResponseEntity.ok("fine"));
    assertThat(breaker().failureCount()).isZero();
  }

  @Test
  void aClientsRefusedKeyIsHeld() {
    client.plain(ResponseEntity.status(401).build());
    assertThat(omni.cooldowns().find("p", "c").orElseThrow().kind()).isEqualTo(FailureKind.AUTH);
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 401, 403, 404})
  void aControllerThatRefusesItsOwnCallerChangesNothing(int status) {
    makeAProbeDue();
    client.handler(ResponseEntity.status(status).build());
    assertThat(omni.explain(TARGET).available()).isTrue();
    assertThat(breaker().phase()).isEqualTo(Phase.HALF_OPEN);
  }

  @Test
  void theBodyIsReadAsTextOrBytes() {
    String body = "{\"error\":{\"message\":\"Your credit balance is too low\"}}";
    for (Object form : List.of(body, body.getBytes(UTF_8))) {
      var entity = ResponseEntity.badRequest().body(form);
      assertThat(FailureClassifier.ofDefaults().classifyResult("p", entity, Instant.EPOCH))
          .map(Failure::kind)
          .hasValue(FailureKind.BILLING);
    }
  }

  @Test
  void aRouteFailsOverFromAnEntityThatARestClientReturns() {
    Target spare = Target.of("p", "spare", "m");
    RestClient rest =
        RestClient.builder()
            .requestFactory(new JdkClientHttpRequestFactory())
            .defaultStatusHandler(status -> true, (request, response) -> {})
            .build();
    try (FakeProvider broke = FakeProvider.start();
        FakeProvider healthy = FakeProvider.start()) {
      broke.always(Reply.outOfCredit());
      ResponseEntity<String> answer =
          omni.route(List.of(TARGET, spare))
              .execute(
                  target ->
                      rest.post()
                          .uri(
                              (target.equals(spare) ? healthy : broke).openAiUrl()
                                  + "/chat/completions")
                          .contentType(MediaType.APPLICATION_JSON)
                          .body("{\"model\":\"m\",\"messages\":[]}")
                          .retrieve()
                          .toEntity(String.class));
      assertThat(answer.getStatusCode().value()).isEqualTo(200);
    }
    assertThat(omni.cooldowns().find("p", "c").orElseThrow().kind()).isEqualTo(FailureKind.BILLING);
  }

  @Test
  void aTokenRefreshStopsAtAnInvalidGrantThatIsReturnedOrThrown() {
    String body = "{\"error\":\"invalid_grant\"}";
    var thrown = WebClientResponseException.create(400, "Bad", null, body.getBytes(UTF_8), UTF_8);
    for (Callable<?> refresh :
        List.<Callable<?>>of(
            () -> ResponseEntity.badRequest().body(body), Mono.error(thrown)::block)) {
      omni.resetAll();
      catchThrowable(() -> omni.tokenRefresh().refresh("p", "c", refresh));
      assertThatThrownBy(() -> omni.tokenRefresh().refresh("p", "c", () -> "token"))
          .isInstanceOf(RefreshNotPermittedException.class);
    }
  }

  static class Clients {
    @Bean
    Client client() {
      return new Client();
    }
  }

  @OmniGuard(provider = "p", connection = "c", model = "m")
  static class Client {
    public ResponseEntity<?> plain(ResponseEntity<?> entity) {
      return entity;
    }

    public Object undeclared(ResponseEntity<?> entity) {
      return entity;
    }

    public CompletionStage<ResponseEntity<?>> stage(ResponseEntity<?> entity) {
      return CompletableFuture.completedFuture(entity);
    }

    public Mono<ResponseEntity<?>> mono(ResponseEntity<?> entity) {
      return Mono.just(entity);
    }

    @PostMapping("/ask")
    public ResponseEntity<?> handler(ResponseEntity<?> entity) {
      return entity;
    }
  }
}
