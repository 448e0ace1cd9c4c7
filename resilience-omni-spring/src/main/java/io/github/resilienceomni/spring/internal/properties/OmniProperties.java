package io.github.resilienceomni.spring.internal.properties;

import java.time.Duration;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code resilience4j.omni}.
 *
 * @param providers The providers, by name. Put a name in brackets if it holds anything but letters,
 *     digits, hyphens and underscores.
 * @param profiles Profiles of your own, by name, for providers to share.
 * @param routes The routes, by name. Each is a bean of that name.
 * @param defaultProfile The profile of providers that name none or are not declared.
 * @param observeOnly Whether to record everything and block nothing.
 * @param jitter Whether waits may be lengthened at random. If false, no profile does so.
 * @param tokenRefresh The breaker around OAuth token refresh.
 * @param store Where holds and breakers are kept across restarts and nodes.
 * @param observations Micrometer observations.
 * @param health The health indicator.
 */
@ConfigurationProperties(OmniProperties.PREFIX)
public record OmniProperties(
    @DefaultValue Map<String, ProviderProperties> providers,
    @DefaultValue Map<String, ProviderProperties> profiles,
    @DefaultValue Map<String, RouteProperties> routes,
    @DefaultValue("api-key") String defaultProfile,
    @DefaultValue("false") boolean observeOnly,
    @DefaultValue("true") boolean jitter,
    @DefaultValue TokenRefresh tokenRefresh,
    @DefaultValue StoreProperties store,
    @DefaultValue Observations observations,
    @DefaultValue Health health) {
  static final String PREFIX = "resilience4j.omni";

  /**
   * The breaker around OAuth token refresh.
   *
   * @param failures How many failed refreshes in a row cause a pause.
   * @param pause How long the pause lasts.
   */
  public record TokenRefresh(
      @DefaultValue("5") int failures, @DefaultValue("30m") Duration pause) {}

  /**
   * Micrometer observations.
   *
   * @param enabled Whether each route call and each attempt is an observation.
   */
  public record Observations(@DefaultValue("false") boolean enabled) {}

  /**
   * The health indicator.
   *
   * @param downWhenRouteUnavailable Whether health is DOWN, and not DEGRADED, while a named route
   *     has no available target.
   */
  public record Health(@DefaultValue("false") boolean downWhenRouteUnavailable) {}
}
