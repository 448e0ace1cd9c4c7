package io.github.resilienceomni.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.health.HealthMatrix.ConnectionHealth;
import io.github.resilienceomni.provider.KindThreshold;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.provider.ProfileBuilder;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.route.Strategy;
import io.github.resilienceomni.route.Tier;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class PropertiesTest {
  static final ApplicationContextRunner RUNNER =
      new ApplicationContextRunner()
          .withPropertyValues(App.NO_STORE)
          .withConfiguration(AutoConfigurations.of(OmniAutoConfiguration.class));

  static ApplicationContextRunner with(String settings) {
    return RUNNER.withInitializer(Yaml.omni(settings));
  }

  static ApplicationContextRunner withVariables(Map<String, Object> variables) {
    return RUNNER.withInitializer(
        context ->
            context
                .getEnvironment()
                .getPropertySources()
                .addFirst(
                    new SystemEnvironmentPropertySource("test-systemEnvironment", variables)));
  }

  static Profile profile(ApplicationContext context, String provider) {
    return context.getBean(Omni.class).circuitBreakers().provider(provider).getProfile().get();
  }

  static List<ConnectionHealth> connections(ApplicationContext context) {
    return context.getBean(Omni.class).health().providers().get(0).connections();
  }

  @Test
  void startsWithNoSettings() {
    RUNNER.run(context -> assertThat(context).hasSingleBean(Omni.class));
  }

  @Test
  void everyProfileSettingIsAProperty() {
    Map<String, Object> expected = new HashMap<>();
    List<String> properties = new ArrayList<>();
    for (Method setter : ProfileBuilder.class.getMethods()) {
      if (setter.getReturnType() == ProfileBuilder.class && setter.getParameterCount() == 1) {
        Map<Class<?>, Object> samples =
            Map.of(
                int.class,
                7,
                double.class,
                1.5,
                boolean.class,
                false,
                Duration.class,
                Duration.ofSeconds(77));
        Object value = samples.get(setter.getParameterTypes()[0]);
        expected.put(setter.getName(), value);
        properties.add("resilience4j.omni.providers.p." + setter.getName() + "=" + value);
      }
    }
    assertThat(expected).hasSizeGreaterThan(20);
    RUNNER
        .withPropertyValues(properties.toArray(String[]::new))
        .run(
            context -> {
              for (var entry : expected.entrySet()) {
                assertThat(Profile.class.getMethod(entry.getKey()).invoke(profile(context, "p")))
                    .as(entry.getKey())
                    .isEqualTo(entry.getValue());
              }
            });
  }

  @Test
  void profilesBuildOnEachOther() {
    with("""
        default-profile: LOCAL
        profiles:
          patient:
            profile: OAuth
            open-at: 9
            thresholds.rate-limit: {open-at: 4, reset-timeout: 2m}
        providers:
          a: {profile: patient, thresholds.RATE_LIMIT.open-at: 6}
          b: {profile: API_KEY, open-at: 2}
          c:
        """)
        .run(
            context -> {
              assertThat(profile(context, "a").openAt()).isEqualTo(9);
              assertThat(profile(context, "a").resetTimeout()).hasSeconds(60);
              assertThat(profile(context, "a").thresholds())
                  .containsEntry(
                      FailureKind.RATE_LIMIT,
                      new KindThreshold(6, Optional.of(Duration.ofMinutes(2))));
              assertThat(profile(context, "b").degradedAt()).isEqualTo(2);
              assertThat(profile(context, "c").resetTimeout()).hasSeconds(15);
              assertThat(profile(context, "undeclared").resetTimeout()).hasSeconds(15);
            });
  }

  @Test
  void connectionsNeedNoSettings() {
    with("""
        providers.openai.connections:
          bare:
          Grouped_1: {quota-group: acme}
          overridden:
        """)
        .withPropertyValues(
            "resilience4j.omni.providers.openai.connections.overridden.quota-group=other")
        .run(
            context ->
                assertThat(connections(context))
                    .extracting(each -> each.name() + ":" + each.quotaGroup().orElse(""))
                    .containsExactly("Grouped_1:acme", "bare:", "overridden:other"));
  }

  @Test
  void bracketsKeepSimilarNamesApart() {
    with("providers.p.connections: {'[key-1-1]': {quota-group: a}, '[key-11]': {quota-group: b}, '[key11]': }")
        .run(
            context ->
                assertThat(connections(context))
                    .extracting(each -> each.name() + ":" + each.quotaGroup().orElse(""))
                    .containsExactly("key-1-1:a", "key-11:b", "key11:"));
  }

  @Test
  void routesAreBeansAndNamesKeepTheirPunctuation() {
    with("""
        providers:
          "[eu.example:8443/v1]":
            connections:
              "[team/a.b]":
              key-2:
        routes:
          chat:
            targets:
              - {provider: "eu.example:8443/v1", connection: team/a.b, model: "meta/llama3.1:8b"}
          "[batch.v2]":
            tiers:
              - targets:
                  - {provider: "eu.example:8443/v1", connection: team/a.b, model: m, weight: 3}
                  - {provider: "eu.example:8443/v1", connection: key-2, model: m}
              - strategy: round-robin
                targets:
                  - {provider: "eu.example:8443/v1", connection: key-2, model: n}
        """)
        .run(
            context -> {
              assertThat(context.getBean("chat", Route.class).targets())
                  .containsExactly(Target.of("eu.example:8443/v1", "team/a.b", "meta/llama3.1:8b"));
              List<Tier> tiers = context.getBean("batch.v2", Route.class).tiers();
              assertThat(tiers)
                  .extracting(Tier::strategy)
                  .containsExactly(Strategy.WEIGHTED, Strategy.ROUND_ROBIN);
              assertThat(tiers.get(0).weights()).containsExactly(3, 1);
              assertThat(context.getBeansOfType(Route.class))
                  .isEqualTo(context.getBean(Omni.class).routes());
            });
  }

  @Test
  void variablesOverrideYamlAndAddNoEntries() {
    withVariables(
            Map.of(
                "RESILIENCE4J_OMNI_OBSERVE_ONLY", "true",
                "RESILIENCE4J_OMNI_PROVIDERS_OPENAI_OPEN_AT", "8",
                "RESILIENCE4J_OMNI_PROVIDERS_OPENAI_RESETTIMEOUT", "9s",
                "RESILIENCE4J_OMNI_PROVIDERS_OPENAI_CONNECTIONS_KEY1_QUOTAGROUP", "acme"))
        .withInitializer(Yaml.omni("providers.openai: {open-at: 4, connections: {key-1: }}"))
        .run(
            context -> {
              assertThat(context.getBean(Omni.class).isObserveOnly()).isTrue();
              assertThat(profile(context, "openai").openAt()).isEqualTo(8);
              assertThat(profile(context, "openai").resetTimeout()).hasSeconds(9);
              assertThat(connections(context))
                  .extracting(each -> each.name() + ":" + each.quotaGroup().orElse(""))
                  .containsExactly("key-1:acme");
            });
  }
}
