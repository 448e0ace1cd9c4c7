package io.github.resilienceomni.spring;

import static io.github.resilienceomni.spring.PropertiesTest.RUNNER;
import static io.github.resilienceomni.spring.PropertiesTest.connections;
import static io.github.resilienceomni.spring.PropertiesTest.profile;
import static io.github.resilienceomni.spring.PropertiesTest.with;
import static io.github.resilienceomni.spring.StartupErrorsTest.assertStops;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.spring.internal.properties.OmniProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.ConfigDataApplicationContextInitializer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.FileSystemResource;

/** Names, numbers and durations as people type them. */
class SpellingsTest {
  private static final String P = "resilience4j.omni.providers.p.";
  private static final String GROUP = P + "connections.c.quota-group";

  private static List<Target> targets(ApplicationContext context) {
    return context.getBean("r", Route.class).targets();
  }

  private static ApplicationContextRunner withSource(String name, String property, Object value) {
    var source = new MapPropertySource(name, Map.of(property, value));
    return RUNNER.withInitializer(it -> it.getEnvironment().getPropertySources().addFirst(source));
  }

  @ParameterizedTest
  @ValueSource(strings = {"0613", "007", "42", "1_000", "0x1F", "1e3", "on", "No", "true"})
  void aNameKeepsItsSpellingWhereverItStands(String name) {
    with("""
        providers: {NAME: {connections: {NAME: {quota-group: NAME}}}}
        routes.r.targets: [{provider: NAME, connection: NAME, model: NAME}]
        store.redis.password: NAME
        """
            .replace("NAME", name))
        .run(
            context -> {
              assertThat(targets(context)).containsExactly(Target.of(name, name, name));
              assertThat(connections(context).get(0).quotaGroup()).hasValue(name);
              assertThat(context.getBean(OmniProperties.class).store().redis().password())
                  .isEqualTo(name);
            });
  }

  @Test
  void spellingsSurviveProfilesAnchorsAndPlaceholders(@TempDir Path folder) throws IOException {
    String yaml =
        """
        app.model: 1.0
        resilience4j.omni:
          providers.p.connections:
            c: ~
          routes.r.targets:
            - &first {provider: p, connection: c, model: 4.10}
            - {<<: *first, model: 12:30}
            - {<<: *first, model: "${app.model}"}
        ---
        ---
        spring.config.activate.on-profile: live
        app.model: 2.50
        ---
        spring.config.activate.on-profile: other
        app.model: 2.500
        """;
    Path file = folder.resolve("application.yml");
    Files.writeString(file, "\uFEFF" + yaml.replace("\n", "\r\n"));
    RUNNER
        .withPropertyValues("spring.config.location=" + file.toUri(), "spring.profiles.active=live")
        .withInitializer(new ConfigDataApplicationContextInitializer())
        .run(
            context -> {
              assertThat(targets(context))
                  .extracting(Target::model)
                  .containsExactly("4.10", "12:30", "2.50");
              assertThat(context.getEnvironment().getProperty("app.model")).isEqualTo("2.5");
            });
  }

  @Test
  void aNameWhoseSpellingIsLostMustBeQuoted() {
    for (Object read : List.of(4.1, 395, true)) {
      assertStops(withSource("config server", GROUP, read), GROUP, "in quotes");
    }
    assertStops(withSource("spring.application.json", GROUP, 4.1), GROUP, "in quotes");
    withSource("spring.application.json", GROUP, 42)
        .run(context -> assertThat(connections(context).get(0).quotaGroup()).hasValue("42"));
  }

  @Test
  void aFileThatChangedSinceBootReadItIsNotTrusted(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("application.yml"), GROUP + ": 4.10");
    var source = new YamlPropertySourceLoader().load("file", new FileSystemResource(file)).get(0);
    var runner =
        RUNNER.withInitializer(it -> it.getEnvironment().getPropertySources().addLast(source));
    Files.writeString(file, GROUP + ": 5.10");
    assertStops(runner, GROUP, "in quotes");
    Files.delete(file);
    assertStops(runner, GROUP, "in quotes");
  }

  @Test
  void wholeNumbersAreDecimalAndNeverRounded() {
    with("providers.p: {open-at: 010, degraded-at: , max-backoff-steps: 1_0, degraded-rate: 30 %}")
        .run(
            context -> {
              assertThat(profile(context, "p").openAt()).isEqualTo(10);
              assertThat(profile(context, "p").maxBackoffSteps()).isEqualTo(10);
              assertThat(profile(context, "p").degradedRate()).isEqualTo(30);
            });
    assertStops(withSource("config server", P + "open-at", 3.9), P + "open-at", "whole number");
  }

  @ParameterizedTest
  @CsvSource({
    "30 s, PT30S",
    "2min, PT2M",
    "1.5s, PT1.5S",
    "1m30s, PT1M30S",
    "'45s  ', PT45S",
    "45S, PT45S",
    ".25 Hours, PT15M",
    "1 day 2 hrs 5 secs, PT26H5S",
    "250 milliseconds, PT0.25S",
    "1s500ms, PT1.5S",
    "pt1h30m, PT1H30M"
  })
  void durations(String written, Duration expected) {
    withSource("typed", P + "reset-timeout", written)
        .run(context -> assertThat(profile(context, "p").resetTimeout()).isEqualTo(expected));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"1.5", "1:30", "1m30", "1 30s", "1,5s", "2 months", "1.5m30s", "s", "'-'", "on"})
  void unclearDurationsGetExamples(String written) {
    assertStops(with("providers.p.reset-timeout: " + written), P + "reset-timeout", "1h30m");
  }

  @Test
  void theApplicationsOwnDurationsBindAsBefore() {
    RUNNER
        .withPropertyValues("app.wait=2min", P + "reset-timeout=2min")
        .run(
            context -> {
              assertThat(context).hasSingleBean(Omni.class);
              var binder = Binder.get(context.getEnvironment());
              assertThatExceptionOfType(BindException.class)
                  .isThrownBy(() -> binder.bind("app.wait", Duration.class));
            });
  }

  @Test
  void aTargetFindsItsDeclaredNamesInAnyCase() {
    with("""
        providers.openai.connections: {key-1: , "[A]": }
        routes.r.targets:
          - {provider: OpenAI, connection: KEY-1, model: M}
          - {provider: openai, connection: a, model: M}
        """)
        .run(
            context ->
                assertThat(targets(context))
                    .containsExactly(
                        Target.of("openai", "key-1", "M"), Target.of("openai", "A", "M")));
  }

  @Test
  void aNearMissGetsNoAdviceAboutBraces() {
    with("""
        providers.p.connections: {key-1: }
        routes.r.targets: [{provider: p, connection: key1, model: m}]
        """)
        .run(it -> assertThat(it).getFailure().rootCause().hasMessageEndingWith("[key-1]"));
  }
}
