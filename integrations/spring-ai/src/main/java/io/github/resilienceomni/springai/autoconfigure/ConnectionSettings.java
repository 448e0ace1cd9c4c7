package io.github.resilienceomni.springai.autoconfigure;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.spring.internal.properties.Durations;
import io.github.resilienceomni.springai.ClientType;
import io.github.resilienceomni.springai.Endpoint;
import io.github.resilienceomni.springai.ProviderClients;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.beans.factory.ListableBeanFactory;

/** The settings of one declared connection, with those that it inherits from its provider. */
final class ConnectionSettings {
  private final String provider;
  private final String connection;
  private final Node shared;
  private final Node own;

  private ConnectionSettings(Node root, String provider, String connection) {
    this.provider = provider;
    this.connection = connection;
    this.shared = root.child("providers").child(provider);
    this.own = node(root, provider, connection);
    Stream.of("client", "base-url", "timeout").forEach(name -> shared.child(name).text());
    Stream.of(
            "api-key",
            "access-token",
            "token-refresher",
            "base-url",
            "chat-model",
            "embedding-model")
        .forEach(name -> own.child(name).text());
    Stream.of(shared, own).forEach(node -> node.child("headers").map());
  }

  static Node node(Node root, String provider, String connection) {
    return root.child("providers").child(provider).child("connections").child(connection);
  }

  /** Reads the settings of every connection that the {@code Omni} knows. */
  static List<ConnectionSettings> read(Node root, Omni omni) {
    List<ConnectionSettings> all = new ArrayList<>();
    for (var provider : omni.health().providers()) {
      for (var connection : provider.connections()) {
        all.add(new ConnectionSettings(root, provider.name(), connection.name()));
      }
    }
    return all;
  }

  Stream<String> secrets() {
    return Stream.concat(
        Stream.of("api-key", "access-token").flatMap(name -> own.child(name).text().stream()),
        Stream.of(shared, own).flatMap(node -> node.child("headers").map().values().stream()));
  }

  void addTo(ProviderClients clients, ListableBeanFactory beans) {
    if (has("chat-model") || has("embedding-model")) {
      addBeans(clients, beans);
    } else if (hasClientSetting() || shared.child("client").text().isPresent()) {
      addClient(clients, beans);
    }
  }

  private boolean has(String setting) {
    return own.child(setting).text().isPresent();
  }

  private boolean hasSecret() {
    return has("api-key") || has("access-token") || has("token-refresher");
  }

  private boolean hasClientSetting() {
    return hasSecret() || has("base-url") || !own.child("headers").map().isEmpty();
  }

  private void addBeans(ProviderClients clients, ListableBeanFactory beans) {
    if (hasClientSetting()) {
      throw own.setting.invalid("a connection has either beans or a client's settings, not both");
    }
    bean("chat-model", ChatModel.class, beans)
        .ifPresent(model -> clients.addChatModel(provider, connection, model));
    bean("embedding-model", EmbeddingModel.class, beans)
        .ifPresent(model -> clients.addEmbeddingModel(provider, connection, model));
  }

  private void addClient(ProviderClients clients, ListableBeanFactory beans) {
    ClientType type = clientType();
    Endpoint endpoint = shared.child("client").setting.get(() -> Endpoint.of(type));
    for (Node node : List.of(shared, own)) {
      node.child("base-url").ifSet(endpoint::baseUrl);
      node.child("headers")
          .setting
          .run(() -> node.child("headers").map().forEach(endpoint::header));
    }
    Node timeout = shared.child("timeout");
    timeout.ifSet(text -> endpoint.timeout(Durations.parse(text)));
    if (has("api-key") && (has("access-token") || has("token-refresher"))) {
      throw own.setting.invalid("a connection has either an api-key or access tokens, not both");
    }
    if (has("token-refresher")) {
      endpoint.accessToken(null);
    }
    own.child("access-token").ifSet(endpoint::accessToken);
    own.child("api-key").ifSet(endpoint::apiKey);
    if (!hasSecret() && type != ClientType.OPENAI_COMPATIBLE) {
      throw own.child("api-key").setting.invalid("this setting is required");
    }
    shared.child("base-url").setting.run(() -> clients.add(provider, connection, endpoint));
    bean("token-refresher", Callable.class, beans)
        .ifPresent(
            refresher ->
                clients.refreshTokenWith(provider, connection, () -> (String) refresher.call()));
  }

  /** Never guessed from the provider's name: a wrong guess would send a key to a stranger. */
  private ClientType clientType() {
    Node client = shared.child("client");
    String name = Node.uniform(client.text().orElse(""));
    return Arrays.stream(ClientType.values())
        .filter(type -> Node.uniform(type.name()).equals(name))
        .findFirst()
        .orElseThrow(
            () -> client.setting.invalid("expected openai, openai-compatible or anthropic"));
  }

  private <T> Optional<T> bean(String setting, Class<T> type, ListableBeanFactory beans) {
    Node node = own.child(setting);
    return node.text()
        .map(
            name -> {
              if (!beans.containsBean(name) || !beans.isTypeMatch(name, type)) {
                throw node.setting.invalid(
                    "no %s bean has that name; there are %s"
                        .formatted(type.getSimpleName(), List.of(beans.getBeanNamesForType(type))));
              }
              return beans.getBean(name, type);
            });
  }
}
