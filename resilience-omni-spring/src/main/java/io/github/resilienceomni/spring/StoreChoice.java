package io.github.resilienceomni.spring;

import io.github.resilienceomni.OmniBuilder;
import io.github.resilienceomni.spring.internal.properties.Setting;
import io.github.resilienceomni.spring.internal.properties.StartupException;
import io.github.resilienceomni.spring.internal.properties.StoreProperties;
import io.github.resilienceomni.spring.internal.properties.StoreProperties.StoreType;
import io.github.resilienceomni.store.StateStore;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;

/** Decides which store the properties mean. It loads no class of the stores' optional modules. */
record StoreChoice(StoreProperties settings, ApplicationContext context) {
  private static final Setting AT = Setting.STORE;
  static final String APPLICATION_NAME = "spring.application.name";

  private static final String JDBC = "io.github.resilienceomni.jdbc.JdbcStateStore";
  private static final String REDIS = "io.github.resilienceomni.redis.RedisStateStore";

  /** The settings that a customizer may override. */
  void configure(OmniBuilder builder) {
    if (settings.type() != StoreType.NONE) {
      AT.apply("node-name", settings.nodeName(), builder::nodeName);
    }
    AT.apply("timeout", settings.timeout(), builder::storeTimeout);
  }

  /** Runs after the customizers, so that a store which one of them gave wins, as a bean does. */
  void addStore(OmniBuilder builder) {
    StateStore own = context.getBeanProvider(StateStore.class).getIfAvailable();
    if (own != null) {
      builder.store(own);
      return;
    }
    StateStore store = fromProperties();
    if (store != null) {
      try {
        builder.store(store);
      } catch (IllegalArgumentException alreadyHasOne) {
        store.close();
      }
    }
  }

  private @Nullable StateStore fromProperties() {
    StoreType type = type();
    if (type == StoreType.SQLITE && settings.namespace() != null) {
      throw AT.child("namespace")
          .invalid("only redis and postgresql have one, but the store is sqlite; set store.type");
    }
    return switch (type) {
      case NONE -> null;
      case SQLITE -> {
        requireModule(type, JDBC, "jdbc");
        yield JdbcStores.sqlite(settings.sqlite(), context);
      }
      case POSTGRESQL -> {
        requireModule(type, JDBC, "jdbc");
        yield JdbcStores.postgresql(settings.postgresql(), namespace(), context);
      }
      case REDIS -> {
        requireModule(type, REDIS, "redis");
        yield RedisStores.of(settings.redis(), namespace(), context);
      }
    };
  }

  private StoreType type() {
    StoreType named = settings.type();
    if (named == StoreType.NONE) {
      return named;
    }
    Set<StoreType> meant = typesWithSettings();
    if (named != null) {
      meant.add(named);
    }
    if (meant.size() > 1) {
      throw AT.invalid(
          "there can be one store, but the settings ask for "
              + meant.stream().map(Setting::dashed).toList());
    }
    if (!meant.isEmpty()) {
      return meant.iterator().next();
    }
    if (isPresent(JDBC)) {
      return StoreType.SQLITE;
    }
    if (settings.namespace() != null || settings.nodeName() != null) {
      throw AT.child("type").invalid("other store settings are given, so this one is required");
    }
    return StoreType.NONE;
  }

  private Set<StoreType> typesWithSettings() {
    Set<StoreType> types = EnumSet.noneOf(StoreType.class);
    if (settings.sqlite().path() != null) {
      types.add(StoreType.SQLITE);
    }
    if (settings.postgresql().dataSource() != null) {
      types.add(StoreType.POSTGRESQL);
    }
    if (!settings.redis().equals(new StoreProperties.Redis(null, null, null, null, null, null))) {
      types.add(StoreType.REDIS);
    }
    return types;
  }

  /** No fixed default: two applications that shared one would hold each other's keys. */
  private String namespace() {
    String name =
        settings.namespace() != null
            ? settings.namespace()
            : context.getEnvironment().getProperty(APPLICATION_NAME, "");
    if (name.isBlank()) {
      throw AT.child("namespace")
          .invalid("set this or " + APPLICATION_NAME + ", to keep applications apart in the store");
    }
    return AT.require("namespace", name);
  }

  private boolean isPresent(String className) {
    return ClassUtils.isPresent(className, context.getClassLoader());
  }

  private void requireModule(StoreType type, String className, String module) {
    if (!isPresent(className)) {
      String artifact = "io.github.resilience-omni:resilience-omni-" + module;
      throw new StartupException(
          AT.path() + ": the " + Setting.dashed(type) + " store needs the dependency " + artifact,
          "Add " + artifact + ", or set " + AT.child("type").path() + " to none.");
    }
  }
}
