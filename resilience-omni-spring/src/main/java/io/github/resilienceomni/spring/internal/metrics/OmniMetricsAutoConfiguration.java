package io.github.resilienceomni.spring.internal.metrics;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.health.Subscription;
import io.github.resilienceomni.micrometer.OmniMetrics;
import io.github.resilienceomni.micrometer.OmniObservations;
import io.github.resilienceomni.spring.internal.properties.OmniProperties;
import io.github.resilienceomni.spring.internal.properties.Setting;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Boot binds any {@code MeterBinder} bean, so this needs no place among its own configurations. */
@AutoConfiguration
final class OmniMetricsAutoConfiguration {
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass({MeterBinder.class, OmniMetrics.class})
  static final class Meters {
    @Bean
    @ConditionalOnMissingBean
    OmniMetrics omniMetrics(Omni omni) {
      return new OmniMetrics(omni);
    }
  }

  @Bean
  @Lazy(false)
  @ConditionalOnMissingBean(name = "omniObservations")
  Subscription omniObservations(
      Omni omni, OmniProperties properties, ObjectProvider<ObservationRegistry> registries) {
    if (!properties.observations().enabled()) {
      return () -> {};
    }
    ObservationRegistry registry = registries.getIfAvailable();
    if (registry == null) {
      throw Setting.ROOT
          .child("observations")
          .child("enabled")
          .invalid("there is no ObservationRegistry bean; add spring-boot-starter-actuator");
    }
    return omni.addRouteListener(new OmniObservations(registry));
  }
}
