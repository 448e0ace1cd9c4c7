package io.github.resilienceomni.spring;

import static io.github.resilienceomni.spring.StartupErrorsTest.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.jdbc.JdbcStateStore;
import io.github.resilienceomni.redis.RedisStateStore;
import io.github.resilienceomni.spring.internal.properties.OmniProperties;
import io.github.resilienceomni.spring.internal.properties.StartupException;
import io.github.resilienceomni.store.StateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class StoreChoiceTest {
  @TempDir Path folder;

  private static ApplicationContextRunner with(String store) {
    return new ApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(OmniAutoConfiguration.class, SslAutoConfiguration.class))
        .withInitializer(Yaml.omni("store: " + store));
  }

  private static void assertUses(ApplicationContextRunner runner, Path file) {
    runner.run(
        context ->
            assertThat(context.getBean(Omni.class).storeStatus().orElseThrow().description())
                .isEqualTo("SQLite " + file));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {type: "redis://:sk-very-secret@127.0.0.1:1"} | store.type | [sqlite, postgresql, redis, none]
          {redis: "redis://:sk-very-secret@127.0.0.1:1"} | store.redis | no value of its own
          {redis.url: "redis://:sk-very-secret@127.0.0.1:1"} | store.redis.url | uri
          {redis.uri: "http://:sk-very-secret@127.0.0.1:1"} | store.redis.uri | must look like
          {redis.uri: "redis://:sk-very-secret/@@127.0.0.1:1"} | store.redis.uri | percent-encoded
          {type: Redis, redis.uri: " "} | store.redis.uri | required
          {redis.password: sk-very-secret} | store.redis.uri | required
          {redis: {uri: "redis://:sk-very-secret@127.0.0.1:1", password: b}} | store.redis.uri | keep one
          {redis: {uri: "redis://127.0.0.1:1", username: u}} | store.redis.password | required
          {redis: {uri: "redis://127.0.0.1:1", sentinel-password: sk-very-secret}} | store.redis.sentinel-password | redis-sentinel://
          {redis: {uri: "rediss://127.0.0.1:1", ssl-bundle: none}} | store.redis.ssl-bundle | spring.ssl.bundle
          {type: sqlite, redis.uri: "redis://:sk-very-secret@127.0.0.1:1"} | store | [sqlite, redis]
          {sqlite.path: a.db, postgresql.data-source: b} | store | [sqlite, postgresql]
          {redis: {uri: "redis://127.0.0.1:1", password: "${NO_SUCH_PASSWORD}"}} | store.redis.password | placeholder
          {sqlite.path: "${NO_SUCH_FOLDER}/a.db"} | store.sqlite.path | placeholder
          {node-name: "pod-${NO_SUCH_POD}"} | store.node-name | placeholder
          {namespace: shared} | store.namespace | the store is sqlite
          {sqlite.path: "jdbc:sqlite:a.db"} | store.sqlite.path | no URL
          {sqlite.path: "~/a.db"} | store.sqlite.path | user.home
          {type: postgresql} | store.postgresql.data-source | has []
          {postgresql.data-source: "jdbc:postgresql:db?password=sk-very-secret"} | store.postgresql.data-source | DataSource bean
          {type: none, timeout: 0s} | store.timeout | positive
          """)
  void namesThePathAndTheCause(String store, String path, String cause) {
    assertStops(
        with(store).withPropertyValues("spring.application.name=bot"),
        "resilience4j.omni." + path + ": ",
        cause);
  }

  @Test
  void bootGetsNoValueToReport() {
    with("{type: 'redis://:sk-very-secret@127.0.0.1:1'}")
        .run(context -> assertThat(context).getFailure().isInstanceOf(StartupException.class));
  }

  @Test
  void aSharedStoreNeedsAName() {
    assertStops(
        with("{redis.uri: 'redis://127.0.0.1:1'}"), "store.namespace", "spring.application.name");
  }

  @ParameterizedTest
  @CsvSource({"sqlite, jdbc", "postgresql, jdbc", "redis, redis"})
  void saysWhichModuleToAdd(String type, String module) {
    assertStops(
        with("{type: " + type + "}")
            .withClassLoader(new FilteredClassLoader(JdbcStateStore.class, RedisStateStore.class)),
        "needs the dependency io.github.resilience-omni:resilience-omni-" + module);
  }

  @Test
  void leavesAForeignFileAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("notes.txt"), "mine");
    assertStops(with("{sqlite.path: '" + file + "'}"), "store.sqlite.path", "name another file");
    assertThat(file).hasContent("mine");
  }

  @Test
  void noneSwitchesOffWhateverElseIsSet() {
    with("{type: none, node-name: '${NO_SUCH_POD}', namespace: n, redis.uri: 'redis://:sk-very-secret@127.0.0.1:1'}")
        .run(
            context -> {
              assertThat(context.getBean(Omni.class).storeStatus()).isEmpty();
              assertThat(context.getBean(OmniProperties.class).toString())
                  .doesNotContain(Apps.SECRET);
            });
  }

  @Test
  void blankSettingsAreNotSetAndTheDataSourceIsNotEvenMade() {
    Path file = folder.resolve("a.db");
    assertUses(
        with("{type: , namespace: , redis.uri: , postgresql: , sqlite.path: '" + file + "'}")
            .withBean(
                DataSource.class,
                () -> {
                  throw new AssertionError("touched");
                },
                definition -> definition.setLazyInit(true)),
        file);
  }

  @Test
  void theApplicationsOwnStoreWins() {
    Path own = folder.resolve("own.db");
    var runner = with("{sqlite.path: '" + folder.resolve("configured.db") + "'}");
    assertUses(runner.withBean(StateStore.class, () -> JdbcStateStore.sqlite(own)), own);
    assertUses(
        runner.withBean(OmniCustomizer.class, () -> it -> it.store(JdbcStateStore.sqlite(own))),
        own);
    runner
        .withBean(Omni.class, () -> Omni.builder().build())
        .run(context -> assertThat(context.getBean(Omni.class).storeStatus()).isEmpty());
    assertThat(folder.resolve("configured.db")).doesNotExist();
  }
}
