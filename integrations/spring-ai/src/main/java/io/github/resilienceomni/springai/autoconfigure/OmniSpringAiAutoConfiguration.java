package io.github.resilienceomni.springai.autoconfigure;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.spring.OmniAutoConfiguration;
import io.github.resilienceomni.spring.internal.properties.Setting;
import io.github.resilienceomni.springai.ProviderClients;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** Makes the {@link ProviderClients}, and a model bean for each chat and embedding route. */
@AutoConfiguration(after = OmniAutoConfiguration.class)
@Import(ModelBeans.class)
public final class OmniSpringAiAutoConfiguration {
  OmniSpringAiAutoConfiguration() {}

  @Bean
  @Lazy(false)
  ProviderClients omniProviderClients(
      Omni omni,
      Environment environment,
      ListableBeanFactory beans,
      ObjectProvider<ObservationRegistry> observations) {
    Node root = Node.root(environment);
    root.child(ModelBeans.CHAT_ROUTES).list();
    root.child(ModelBeans.EMBEDDING_ROUTES).list();
    List<ConnectionSettings> connections = ConnectionSettings.read(root, omni);
    // First, because a misspelt setting is also a missing one.
    root.refuseUnknown();
    var clients =
        new ProviderClients(omni, observations.getIfUnique(() -> ObservationRegistry.NOOP));
    try {
      connections.forEach(connection -> connection.addTo(clients, beans));
    } catch (RuntimeException e) {
      clients.close();
      throw e;
    }
    return clients;
  }

  /** Hides the keys from an actuator that is set to show values, whichever property holds them. */
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(SanitizingFunction.class)
  static final class Actuator {
    /** A shorter value, such as a header's "true", would match properties that are no secret. */
    private static final int SHORTEST_SECRET = 8;

    @Bean
    SanitizingFunction omniSpringAiSanitizer(Omni omni, Environment environment) {
      List<String> secrets =
          ConnectionSettings.read(Node.root(environment), omni).stream()
              .flatMap(ConnectionSettings::secrets)
              .filter(secret -> secret.length() >= SHORTEST_SECRET)
              .toList();
      String secretName =
          Node.uniform(Setting.SPRING_AI.path()) + ".*(apikey|accesstoken|headers.+)";
      return data ->
          Node.uniform(data.getKey()).matches(secretName)
                  || secrets.stream().anyMatch(String.valueOf(data.getValue())::contains)
              ? data.withSanitizedValue()
              : data;
    }
  }
}
