package io.github.resilienceomni.spring;

import static io.github.resilienceomni.spring.Apps.SECRET;
import static io.github.resilienceomni.spring.PropertiesTest.RUNNER;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class StartupErrorsTest {
  private static final String FLEET = "providers.ok.connections: {c: , d: }";

  static void assertStops(ApplicationContextRunner runner, String... fragments) {
    runner.run(
        context -> {
          assertThat(context).hasFailed();
          var trace = new StringWriter();
          context.getStartupFailure().printStackTrace(new PrintWriter(trace));
          assertThat(trace.toString()).contains(fragments).doesNotContain(SECRET);
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          provider.p.profile: local | provider.p.profile | 'provider' is unknown
          providers.p.opens-at: 3 | providers.p.opens-at | open-at
          providers.p.connections.c.api-key: sk-very-secret | providers.p.connections.c.api-key | quota-group
          providers.p.connections.c: sk-very-secret | providers.p.connections.c | no value of its own
          providers.p.connections: [c, d] | providers.p.connections[0] | not a list
          providers.p.open-at.value: 3 | providers.p.open-at.value | a single value
          providers: {api.example.com: {profile: local}} | providers.api.example.com.profile | "[api.example.com]"
          providers: {api.openai.com: {connections: {k: }}} | providers.api.openai.com.connections.k | "[api.openai.com]"
          providers: {api.openai.com: } | providers.api.openai.com | "[api.openai.com]"
          providers.p.connections: {4.10: } | providers.p.connections.4.10 | "[4.10]"
          routes: {chat.v2: {max-wait: 1s}} | routes.chat.v2.max-wait | "[chat.v2]"
          providers: {azure/eu: {profile: local}} | providers.azure/eu.profile | in brackets
          providers: {"gpu:8000": } | providers.gpu:8000 | in brackets
          providers.p.profile: oath | providers.p.profile | [api-key, local, oauth]
          default-profile: none | default-profile | no profile 'none'
          providers.p.open-at: 0 | providers.p.open-at | at least 1
          providers.p.open-at: many | providers.p.open-at | whole number
          providers.p.open-at: 3.9 | providers.p.open-at | whole number
          providers.p.open-at: 3% | providers.p.open-at | whole number
          providers.p.degraded-rate: 0.3 | providers.p.degraded-rate | percentage
          providers.p.recovered-rate: 1.0 | providers.p.recovered-rate | percentage
          providers.p.reset-multiplier: 1,5 | providers.p.reset-multiplier | as in 1.5
          observe-only: sk-very-secret | observe-only | true or false
          providers.p.connections: {a.quota-group: acme, b.quota-group: Acme} | providers.p.connections.b.quota-group | only in case
          providers.p.reset-timeout: soon | providers.p.reset-timeout | as in 500ms
          providers.p.reset-timeout: -1s | providers.p.reset-timeout | positive
          providers.p.reset-timeout: 30 | providers.p.reset-timeout | needs a unit
          token-refresh.pause: "${PAUSE:30}" | token-refresh.pause | needs a unit
          providers.p.connections.c.quota-group: "${NO_SUCH_ORG}" | providers.p.connections.c.quota-group | placeholder
          routes.r.targets: [{provider: ok, connection: c, model: "${NO_SUCH_MODEL}"}] | routes.r.targets[0].model | placeholder
          providers.p.connections: {key-1-1.quota-group: a, key-11.quota-group: b} | providers.p.connections.key- | for the same name
          providers: {key1: , key-1: } | providers.key | for the same name
          providers.OK.open-at: 9 | providers. | for the same name
          providers.p.degraded-at: 9 | providers.p | must not be above
          providers.p.thresholds.slow.open-at: 1 | providers.p.thresholds.slow.open-at | rate-limit
          providers.p.thresholds.auth.reset-timeout: 1s | providers.p.thresholds.auth.open-at | required
          providers.p.thresholds.auth.open-at: 0 | providers.p.thresholds.auth.open-at | at least 1
          profiles.unused.open-at: 0 | profiles.unused.open-at | at least 1
          profiles.local.open-at: 4 | profiles.local | built-in
          profiles: {a.profile: b, b.profile: a} | profiles.b.profile | starts from itself
          profiles.a.connections: {c: } | profiles.a.connections | belong to a provider
          token-refresh.failures: 0 | token-refresh | at least 1
          spring-ai.chat.route: chat | spring-ai.chat.route | resilience-omni-spring-ai
          routes.r.max-wait: 1s | routes.r | either targets or tiers
          routes.r.targets: {provider: ok} | routes.r.targets.provider | expected a list
          routes.r.targets: [ok/c/m] | routes.r.targets[0] | [provider, connection, model, weight]
          routes.r.targets: [{provider: ok, connection: c}] | routes.r.targets[0].model | required
          routes.r.targets: [{provider: ko, connection: c, model: m}] | routes.r.targets[0].provider | [ok]
          routes.r.targets: [{provider: ok, connection: sk-very-secret, model: m}] | routes.r.targets[0].connection | [c, d]
          routes.r.targets: [{provider: ok, connection: c, model: m, weight: 2}] | routes.r.targets[0].weight | tiers
          routes.r.targets: [&t {provider: ok, connection: c, model: m}, *t] | routes.r | twice
          routes.r: {max-attempts: 0, targets: [{provider: ok, connection: c, model: m}]} | routes.r.max-attempts | between
          routes.r.tiers: [{strategy: random}] | routes.r.tiers[0].strategy | round-robin
          routes.r.tiers: [{strategy: round-robin, targets: [{provider: ok, connection: c, model: m, weight: 2}]}] | routes.r.tiers[0] | WEIGHTED
          routes.omni.targets: [{provider: ok, connection: c, model: m}] | routes.omni | another bean
          """)
  void namesThePathAndTheCause(String settings, String path, String cause) {
    assertStops(
        RUNNER.withInitializer(Yaml.omni(settings)).withInitializer(Yaml.omni(FLEET)),
        "resilience4j.omni." + path,
        cause);
  }

  @Test
  void namesAMisspeltVariable() {
    String variable = "RESILIENCE4J_OMNI_PROVIDERS_OPENAI_APIKEY";
    assertStops(PropertiesTest.withVariables(Map.of(variable, SECRET)), variable, "is unknown");
  }
}
