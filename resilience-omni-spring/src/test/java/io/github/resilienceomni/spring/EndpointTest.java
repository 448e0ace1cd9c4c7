package io.github.resilienceomni.spring;

import static io.github.resilienceomni.spring.Apps.GPT;
import static io.github.resilienceomni.spring.Apps.LLAMA;
import static io.github.resilienceomni.spring.Apps.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilienceomni.failure.UpstreamException;
import io.github.resilienceomni.health.HealthMatrix;
import io.github.resilienceomni.health.Phase;
import io.github.resilienceomni.spring.App.Answer;
import io.github.resilienceomni.testkit.ManualClock;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.test.util.ReflectionTestUtils;

class EndpointTest {
  private static final String OMNI = "/actuator/omni";
  private static final String KEY_1 = "'provider':'openai','connection':'key-1'";
  private static final String LOCAL_MODEL =
      "'provider':'gpu.lan:8000/v1','connection':'team/a b','model':'meta/llama3.1:8b'";

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(names = {"SERVLET", "REACTIVE"})
  @interface OnBothStacks {}

  private static Answer act(App app, String action, String fields) {
    Answer csrf = app.get(OMNI + "/csrf");
    return app.post(
        OMNI + "/" + action,
        "{" + fields.replace('\'', '"') + "}",
        csrf.<String>read("header"),
        csrf.<String>read("token"));
  }

  @Test
  void runsOnTheIntendedBootLine() {
    assertThat(SpringBootVersion.getVersion())
        .isEqualTo(System.getProperty("expected.boot.version"));
  }

  @OnBothStacks
  void showsTheMatrixAndChangesWithoutSecrets(Apps which) {
    App app = which.fresh();
    Apps.fail(app.omni(), GPT, 401, "invalid_api_key", "");

    Answer all = app.get(OMNI);
    assertThat(all.at("status")).isEqualTo("DEGRADED");
    assertThat(all.at("writable")).isEqualTo(true);
    assertThat(all.at("$.providers[?(@.name=='openai')].connections[0].cooldown.kind"))
        .isEqualTo(List.of("AUTH"));
    assertThat(all.at("routes[0].availableTargets")).isEqualTo(1);
    Answer changes = app.get(OMNI + "/changes");
    assertThat(changes.at("changes[0].subject")).isEqualTo("openai/key-1");
    Answer why = app.get(OMNI + "/explain?provider=openai&connection=key-1&model=gpt-4.1");
    assertThat(why.at("retryAfter")).isEqualTo("PT30S");
    assertThat(why.at("reasons[*].available")).isEqualTo(List.of(true, false, true));
    assertThat(all.body() + changes.body() + why.body()).doesNotContain(SECRET);
  }

  @OnBothStacks
  void holdsAndReleases(Apps which) {
    App app = which.fresh();
    assertThat(act(app, "hold-connection", KEY_1 + ",'duration':' 15 M'").status()).isEqualTo(200);
    assertThat(app.omni().explain(GPT).retryAfter()).hasValue(Duration.ofMinutes(15));
    act(app, "hold-connection", KEY_1 + ",'duration':'1h 30min'");
    assertThat(app.omni().explain(GPT).retryAfter()).hasValue(Duration.ofMinutes(90));
    act(app, "hold-model", LOCAL_MODEL + ",'duration':'PT2H','reason':'upgrade'");
    String query = "?provider=gpu.lan:8000/v1&connection=team%2Fa%20b&model=meta/llama3.1:8b";
    assertThat(app.get(OMNI + "/explain" + query).<String>read("reasons[2].text"))
        .contains("upgrade");

    act(app, "release-connection", KEY_1);
    assertThat(app.omni().explain(GPT).available()).isTrue();
    assertThat(app.omni().explain(LLAMA).available()).isFalse();
    act(app, "release-model", LOCAL_MODEL);
    assertThat(app.omni().explain(LLAMA).available()).isTrue();
  }

  @OnBothStacks
  void forcesOpenClosesAndResets(Apps which) {
    App app = which.fresh();
    var breaker = app.omni().circuitBreakers().provider("openai");
    app.omni().cooldowns().hold("openai", "key-2", Duration.ofHours(1), "test");
    app.omni().lockouts().hold(GPT, Duration.ofHours(1), "test");
    app.omni().lockouts().hold(LLAMA, Duration.ofHours(1), "test");

    act(app, "force-open", "'provider':'openai'");
    assertThat(breaker.getPhase()).isEqualTo(Phase.FORCED_OPEN);
    act(app, "close", "'provider':'openai'");
    assertThat(breaker.getPhase()).isEqualTo(Phase.CLOSED);
    assertThat(app.omni().cooldowns().count()).isOne();

    act(app, "force-open", "'provider':'openai'");
    act(app, "reset", "'provider':'openai'");
    assertThat(app.omni().explain(GPT).available()).isTrue();
    assertThat(app.omni().cooldowns().count()).isZero();
    assertThat(app.omni().explain(LLAMA).available()).isFalse();
    act(app, "reset-all", "");
    assertThat(app.omni().explain(LLAMA).available()).isTrue();
  }

  @OnBothStacks
  void unknownNamesGive404AndCreateNothing(Apps which) {
    App app = which.fresh();
    HealthMatrix before = app.omni().health();
    List<Answer> answers =
        List.of(
            app.get(OMNI + "/explain?provider=nobody&connection=key-1&model=gpt-4.1"),
            app.get(OMNI + "/explain?provider=openai&connection=key-1&model=none"),
            app.get(OMNI + "/nothing"),
            act(app, "explode", KEY_1),
            act(app, "reset", "'provider':'OpenAI'"),
            act(app, "force-open", "'provider':'nobody'"),
            act(app, "hold-connection", "'provider':'openai','connection':'" + SECRET + "'"),
            act(app, "hold-model", KEY_1 + ",'model':'none','duration':'1h'"));
    assertThat(answers)
        .allSatisfy(
            answer -> {
              assertThat(answer.status()).isEqualTo(404);
              assertThat(answer.<String>read("error")).startsWith("unknown").doesNotContain(SECRET);
            });
    assertThat(app.omni().health()).isEqualTo(before);
    assertThat(app.omni().circuitBreakers().find("nobody")).isEmpty();
  }

  @OnBothStacks
  void badRequestsGive400AndChangeNothing(Apps which) {
    App app = which.fresh();
    for (String duration : List.of("", "30", "-5m", "0s", "soon", "99999999999999999999d")) {
      Answer answer = act(app, "hold-connection", KEY_1 + ",'duration':'" + duration + "'");
      assertThat(answer.status()).as(duration).isEqualTo(400);
      assertThat(answer.<String>read("error")).contains("duration");
    }
    assertThat(act(app, "hold-model", KEY_1 + ",'duration':'1h'").at("error"))
        .isEqualTo("model is required");
    assertThat(act(app, "reset", "").status()).isEqualTo(400);
    String essay = "x".repeat(501);
    assertThat(act(app, "hold-connection", KEY_1 + ",'duration':'1h','reason':'" + essay + "'"))
        .returns(400, Answer::status);
    assertThat(app.get(OMNI).at("status")).isEqualTo("UP");
  }

  @OnBothStacks
  void aMisspeltFieldIsNotIgnored(Apps which) {
    App app = which.fresh();
    app.omni().cooldowns().hold("openai", "key-2", Duration.ofHours(1), "test");
    HealthMatrix before = app.omni().health();
    assertThat(
            List.of(
                act(app, "hold-connection", KEY_1 + ",'duration':'1h','reson':'upgrade'"),
                act(app, "reset-all", "'provder':'openai'"),
                act(app, "reset-all?Provider=openai", "")))
        .allSatisfy(answer -> assertThat(answer.body()).contains("unknown field", "reason"))
        .allMatch(answer -> answer.status() == 400);
    assertThat(app.omni().health()).isEqualTo(before);
  }

  @OnBothStacks
  void aWriteMustBeJsonWhichAFormCannotSend(Apps which) {
    App app = which.fresh();
    app.omni().cooldowns().hold("openai", "key-1", Duration.ofHours(1), "test");
    Answer csrf = app.get(OMNI + "/csrf");
    String header = csrf.read("header");
    String token = csrf.read("token");
    assertThat(app.post(OMNI + "/reset-all", "{}", header, token, "Content-Type", "text/plain"))
        .returns(415, Answer::status);
    assertThat(app.omni().cooldowns().count()).isOne();
    app.post(OMNI + "/reset-all?_csrf=" + token, "{}", header, token);
    assertThat(app.omni().cooldowns().count()).isZero();
  }

  @Test
  void aFieldThatWouldNarrowAnActionIsNotIgnored() {
    App app = Apps.SERVLET.fresh();
    app.omni().cooldowns().hold("openai", "key-1", Duration.ofHours(1), "test");
    HealthMatrix before = app.omni().health();
    assertThat(
            List.of(
                act(app, "reset-all", "'provider':'openai'"),
                act(app, "reset", KEY_1),
                act(app, "close", KEY_1),
                act(app, "release-connection", KEY_1 + ",'duration':'5m'"),
                act(app, "force-open", "'provider':'openai','reason':'outage'"),
                act(app, "force-open", "'provider':'openai','duration':'5m'"),
                act(app, "release-connection", KEY_1 + ",'model':'gpt-4.1'"),
                act(app, "hold-connection", LOCAL_MODEL + ",'duration':'1h'")))
        .allSatisfy(answer -> assertThat(answer.body()).contains("takes no"))
        .allMatch(answer -> answer.status() == 400);
    assertThat(app.omni().health()).isEqualTo(before);
  }

  @Test
  void aBurstOfRateLimitsIsOneChangeForEachHold() {
    App app = Apps.SERVLET.fresh();
    var clock = (ManualClock) app.omni().clock();
    app.omni().cooldowns().hold("openai", "key-2", Duration.ofHours(1), "before the burst");
    var limit = new UpstreamException(429, Map.of("retry-after", List.of("20")), null);
    for (int i = 1; i <= 300; i++) {
      clock.advance(Duration.ofMillis(1));
      app.omni().guard(i % 2 == 0 ? GPT : LLAMA).onError(i, TimeUnit.MILLISECONDS, limit);
    }
    Answer changes = app.get(OMNI + "/changes");
    assertThat(changes.at("changes[0:3].kind"))
        .isEqualTo(List.of("RATE_LIMIT", "RATE_LIMIT", "MANUAL"));
    assertThat(changes.at("changes[0].until"))
        .isEqualTo(clock.instant().plusSeconds(20).toString());

    clock.advance(Duration.ofSeconds(21));
    Apps.fail(app.omni(), GPT, 429, "", "20");
    assertThat(app.get(OMNI + "/changes").at("changes[0].at"))
        .isEqualTo(clock.instant().toString());
  }

  @OnBothStacks
  void staysBehindTheApplicationsSecurity(Apps which) {
    App app = which.fresh();
    for (String path : List.of("", "/page", "/page.js", "/csrf")) {
      assertThat(app.get(OMNI + path, "Authorization", "none").status()).isIn(302, 401);
    }
    assertThat(app.post(OMNI + "/force-open", "{\"provider\":\"openai\"}").status()).isIn(401, 403);
    assertThat(app.omni().explain(GPT).available()).isTrue();
    assertThat(app.get(OMNI + "/page", "Accept", "text/html").contentType())
        .startsWith("text/html");
  }

  @Test
  void isReadOnlyByDefault() {
    App app = Apps.READ_ONLY.fresh();
    assertThat(app.get(OMNI).at("writable")).isEqualTo(false);
    assertThat(app.get(OMNI + "/csrf").body()).isEqualTo("{}");
    assertThat(app.post(OMNI + "/force-open", "{\"provider\":\"openai\"}").status()).isEqualTo(405);
    assertThat(app.omni().explain(GPT).available()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "endpoint.omni.enabled=true, 405",
    "endpoints.enabled-by-default=true, 405",
    "endpoints.access.default=unrestricted, 200"
  })
  void switchingItOnGrantsNoWrites(String setting, int status) {
    BeansTest.STARTER
        .withInitializer(
            context ->
                context.getEnvironment().setConversionService(new ApplicationConversionService()))
        .withConfiguration(AutoConfigurations.of(EndpointAutoConfiguration.class))
        .withPropertyValues(
            "management.endpoints.web.exposure.include=omni", "management." + setting)
        .run(
            context -> {
              Object[] request = {"reset-all", null, null, null, null, null};
              WebEndpointResponse<?> response =
                  ReflectionTestUtils.invokeMethod(context.getBean("omniEndpoint"), "act", request);
              assertThat(response.getStatus()).isEqualTo(status);
            });
  }

  @OnBothStacks
  void healthShowsDegradedAndStaysUp(Apps which) {
    App app = which.fresh();
    assertThat(app.get("/actuator/health").at("components.omni.status")).isEqualTo("UP");
    Apps.fail(app.omni(), LLAMA, 500, "server_error", "");
    assertThat(
            app.get("/actuator/health").at("components.omni.details.providers['gpu.lan:8000/v1']"))
        .isEqualTo("DEGRADED");

    ((ManualClock) app.omni().clock()).advance(Duration.ofSeconds(6));
    Apps.fail(app.omni(), LLAMA, 500, "server_error", "");
    app.omni().circuitBreakers().provider("openai").transitionToForcedOpenState();
    Answer health = app.get("/actuator/health");
    assertThat(health.status()).isEqualTo(200);
    assertThat(health.at("status")).isEqualTo("UP");
    assertThat(health.at("components.omni.status")).isEqualTo("DEGRADED");
    assertThat(health.at("components.omni.details.unavailableRoutes")).isEqualTo(List.of("chat"));
    assertThat(app.get("/actuator/health/omni").status()).isEqualTo(200);
  }

  @Test
  void bindsOurMetersBesideTheStockOnes() {
    App app = Apps.SERVLET.fresh();
    assertThat(app.get("/actuator/metrics").<List<String>>read("names"))
        .anyMatch(name -> name.startsWith("resilience4j.omni."));
    assertThat(app.get("/actuator/metrics/resilience4j.circuitbreaker.state?tag=name:openai"))
        .returns(200, Answer::status);
  }
}
