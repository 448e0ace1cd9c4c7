package io.github.resilienceomni.spring.internal.actuator;

import io.github.resilienceomni.Omni;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Adds {@code /actuator/omni} once it is exposed. */
@AutoConfiguration
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
final class OmniEndpointAutoConfiguration {
  private static final Pattern STORE_SECRET =
      Pattern.compile("(?i)resilience4j.omni.store.redis.(uri|.*password)");

  /** Masks these in {@code env} and {@code configprops} even where values are shown. */
  @Bean
  SanitizingFunction omniStoreSecrets() {
    return data -> STORE_SECRET.matcher(data.getKey()).matches() ? data.withSanitizedValue() : data;
  }

  @Bean
  OperationInvokerAdvisor omniWriteFields() {
    return (id, type, parameters, invoker) ->
        type == OperationType.WRITE && id.equals(EndpointId.of(OmniEndpoint.ID))
            ? OmniEndpoint.refusingUnknownFields(parameters, invoker)
            : invoker;
  }

  /** Made at once, since it collects the changes. */
  @Bean
  @Lazy(false)
  @ConditionalOnMissingBean(name = "omniEndpoint")
  @ConditionalOnAvailableEndpoint
  OmniEndpoint omniEndpoint(
      Omni omni,
      EndpointAccessResolver access,
      Environment environment,
      ObjectProvider<CsrfTokens> tokens) {
    boolean writable =
        access.accessFor(EndpointId.of(OmniEndpoint.ID), Access.READ_ONLY) == Access.UNRESTRICTED
            && !isMerelyEnabled(environment);
    return new OmniEndpoint(omni, writable, tokens.getIfAvailable(() -> Map::of));
  }

  /** Boot reads its older switches as full access, but who sets them asks for no writes. */
  private static boolean isMerelyEnabled(Environment environment) {
    return !environment.containsProperty("management.endpoint.omni.access")
        && (environment.containsProperty("management.endpoint.omni.enabled")
            || environment.containsProperty("management.endpoints.enabled-by-default"));
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(CsrfToken.class)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  static final class ServletSecurity {
    @Bean
    CsrfTokens omniCsrfTokens() {
      return () ->
          RequestContextHolder.currentRequestAttributes()
                      .getAttribute(CsrfToken.class.getName(), RequestAttributes.SCOPE_REQUEST)
                  instanceof CsrfToken token
              ? CsrfTokens.view(token.getHeaderName(), token.getToken())
              : Map.of();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(CsrfToken.class)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
  static final class ReactiveSecurity {
    @Bean
    CsrfTokens omniCsrfTokens() {
      return () ->
          Mono.deferContextual(
                  context ->
                      Mono.justOrEmpty(
                          context.<ServerWebExchange>getOrEmpty(ServerWebExchange.class)))
              .flatMap(ReactiveSecurity::token)
              .map(token -> CsrfTokens.view(token.getHeaderName(), token.getToken()))
              .defaultIfEmpty(Map.of());
    }

    private static Mono<org.springframework.security.web.server.csrf.CsrfToken> token(
        ServerWebExchange exchange) {
      return exchange.getAttributeOrDefault(
          org.springframework.security.web.server.csrf.CsrfToken.class.getName(), Mono.empty());
    }
  }
}
