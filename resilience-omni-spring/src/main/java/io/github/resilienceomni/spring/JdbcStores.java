package io.github.resilienceomni.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.resilienceomni.jdbc.JdbcStateStore;
import io.github.resilienceomni.spring.internal.properties.Setting;
import io.github.resilienceomni.spring.internal.properties.StoreProperties;
import io.github.resilienceomni.store.StateStore;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;

/** Turns properties into the stores of {@code resilience-omni-jdbc}. */
final class JdbcStores {
  /** The bean that exists once Flyway, Liquibase or Boot's scripts have run. */
  static final String AFTER_MIGRATIONS = "omniAfterMigrations";

  /** One letter before a colon is a Windows drive. */
  private static final Pattern NO_PLAIN_PATH = Pattern.compile("~|:memory:|[A-Za-z]{2,}:");

  private JdbcStores() {}

  static StateStore sqlite(StoreProperties.Sqlite settings, ApplicationContext context) {
    Setting at = Setting.STORE.child("sqlite.path");
    if (settings.path() == null) {
      String file = URLEncoder.encode(applicationName(context), UTF_8) + ".db";
      return at.get(() -> JdbcStateStore.sqlite(Path.of("resilience-omni", file)));
    }
    String path = Setting.STORE.require("sqlite.path", settings.path()).strip();
    if (NO_PLAIN_PATH.matcher(path).lookingAt()) {
      throw at.invalid("expected a file's path and no URL; for ~ write ${user.home}");
    }
    return at.get(() -> JdbcStateStore.sqlite(Path.of(path)));
  }

  private static String applicationName(ApplicationContext context) {
    String name = context.getEnvironment().getProperty(StoreChoice.APPLICATION_NAME, "").strip();
    if (!name.isEmpty()) {
      return name;
    }
    return Stream.of(context.getBeanNamesForAnnotation(EnableAutoConfiguration.class))
        .map(context::getType)
        .filter(Objects::nonNull)
        .map(type -> ClassUtils.getUserClass(type).getName())
        .findFirst()
        .orElse("application");
  }

  static StateStore postgresql(
      StoreProperties.Postgresql settings, String namespace, ApplicationContext context) {
    DataSource dataSource = dataSource(settings, context);
    // Flyway refuses a schema that has tables before its first run.
    context.getBean(AFTER_MIGRATIONS);
    return Setting.STORE
        .child("namespace")
        .get(() -> JdbcStateStore.postgres(dataSource, namespace));
  }

  private static DataSource dataSource(
      StoreProperties.Postgresql settings, ApplicationContext context) {
    String name = settings.dataSource();
    if (name == null) {
      DataSource only = context.getBeanProvider(DataSource.class).getIfUnique();
      if (only != null) {
        return only;
      }
    } else if (context.containsBean(name) && context.isTypeMatch(name, DataSource.class)) {
      return context.getBean(name, DataSource.class);
    }
    // The value is not repeated, in case it is a JDBC URL with a password.
    throw Setting.STORE
        .child("postgresql.data-source")
        .invalid(
            "expected the name of a DataSource bean; the application has "
                + List.of(context.getBeanNamesForType(DataSource.class)));
  }
}
