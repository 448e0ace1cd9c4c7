package io.github.resilienceomni.spring.internal.actuator;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.spring.internal.properties.OmniProperties;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds the health component {@code omni}. Boot 4 moved the health types and their condition. */
@AutoConfiguration
@ConditionalOnExpression(
    "'${management.health.omni.enabled:${management.health.defaults.enabled:true}}'"
        + ".trim().equalsIgnoreCase('true')")
final class OmniHealthAutoConfiguration {
  private static final String NAME = "omniHealthIndicator";

  private static Summary summary(Omni omni, OmniProperties properties) {
    return Summary.of(omni, properties.health().downWhenRouteUnavailable());
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
  static final class Boot3 {
    @Bean(NAME)
    @ConditionalOnMissingBean(name = NAME)
    org.springframework.boot.actuate.health.HealthIndicator indicator(
        Omni omni, OmniProperties properties) {
      return () -> {
        Summary summary = summary(omni, properties);
        return org.springframework.boot.actuate.health.Health.status(summary.status())
            .withDetails(summary.details())
            .build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.health.contributor.HealthIndicator.class)
  static final class Boot4 {
    @Bean(NAME)
    @ConditionalOnMissingBean(name = NAME)
    org.springframework.boot.health.contributor.HealthIndicator indicator(
        Omni omni, OmniProperties properties) {
      return () -> {
        Summary summary = summary(omni, properties);
        return org.springframework.boot.health.contributor.Health.status(summary.status())
            .withDetails(summary.details())
            .build();
      };
    }
  }
}
