package io.github.resilienceomni.spring;

import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilienceomni.Omni;
import io.github.resilienceomni.OmniBuilder;
import io.github.resilienceomni.breaker.OmniCircuitBreakerRegistry;
import io.github.resilienceomni.failure.FailureClassifier;
import io.github.resilienceomni.spring.internal.properties.OmniProperties;
import io.github.resilienceomni.spring.internal.properties.PropertiesLoader;
import io.github.resilienceomni.spring.internal.properties.ProviderProperties;
import io.github.resilienceomni.spring.internal.properties.Setting;
import io.github.resilienceomni.spring.internal.registry.RegistryGenerations;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;

/** Makes the {@link Omni} and its routes from the settings under {@code resilience4j.omni}. */
@AutoConfiguration
@Import(RouteBeans.class)
public final class OmniAutoConfiguration {
  OmniAutoConfiguration() {}

  @Bean
  @ConditionalOnMissingBean
  OmniProperties omniProperties(ApplicationContext context) {
    return PropertiesLoader.load(context.getEnvironment(), context.getClassLoader());
  }

  @Bean
  @Lazy(false)
  @ConditionalOnMissingBean
  Omni omni(
      OmniProperties properties,
      ObjectProvider<CircuitBreakerRegistry> registries,
      ObjectProvider<RegistryGenerations> refreshable,
      ObjectProvider<FailureClassifier> classifiers,
      ObjectProvider<OmniCustomizer> customizers,
      ConfigurableListableBeanFactory beans,
      ApplicationContext context) {
    OmniBuilder builder = builder(properties);
    if (registries.getIfUnique() instanceof OmniCircuitBreakerRegistry registry) {
      builder.circuitBreakers(registry);
    }
    refreshable.ifAvailable(generations -> builder.circuitBreakers(generations.first()));
    classifiers.ifAvailable(builder::classifier);
    var store = new StoreChoice(properties.store(), context);
    store.configure(builder);
    customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
    store.addStore(builder);
    Omni omni = Setting.ROOT.child("providers").get(builder::build);
    var routes = new RouteFactory(omni, properties);
    try {
      properties.routes().keySet().stream()
          .filter(name -> RouteBeans.isOurs(beans, name))
          .forEach(routes::build);
    } catch (RuntimeException e) {
      // It is no bean yet, so nothing else would end its store's thread and connections.
      omni.close();
      throw e;
    }
    return omni;
  }

  /** Lazy, so that only a store in the application's database waits for its migrations. */
  @Bean(JdbcStores.AFTER_MIGRATIONS)
  @Lazy
  @DependsOnDatabaseInitialization
  Migrated afterMigrations() {
    return new Migrated();
  }

  record Migrated() {}

  private static OmniBuilder builder(OmniProperties properties) {
    var profiles = new Profiles(properties);
    OmniBuilder builder =
        Omni.builder()
            .defaultProfile(profiles.fallback())
            .observeOnly(properties.observeOnly())
            .jitter(properties.jitter());
    Setting.ROOT.apply(
        "token-refresh",
        properties.tokenRefresh(),
        refresh -> builder.tokenRefresh(refresh.failures(), refresh.pause()));
    properties
        .providers()
        .forEach((name, settings) -> addProvider(builder, name, settings, profiles));
    return builder;
  }

  private static void addProvider(
      OmniBuilder builder, String provider, ProviderProperties settings, Profiles profiles) {
    Setting at = Setting.ROOT.child("providers").key(provider);
    at.run(() -> builder.provider(provider, profiles.of(at, settings)));
    for (var entry : settings.connections().entrySet()) {
      String name = entry.getKey();
      String group = entry.getValue().quotaGroup();
      Setting connection = at.child("connections").key(name);
      connection.run(() -> builder.connection(provider, name));
      if (group != null && !group.isBlank()) {
        connection.apply("quota-group", group, given -> builder.quotaGroup(provider, given, name));
      }
    }
  }
}
