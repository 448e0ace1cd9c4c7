package io.github.resilienceomni.redis;

import static java.util.Objects.requireNonNull;

import io.github.resilienceomni.store.StateStore;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link RedisStateStore}. Each method throws an {@link IllegalArgumentException} that
 * names the setting if its value is wrong or does not fit the URI. Not thread-safe.
 */
public final class RedisStateStoreBuilder {
  private final String uri;
  private final RedisURI first;
  private String namespace = StateStore.DEFAULT_NAMESPACE;
  private SslOptions tls = SslOptions.create();
  private @Nullable RedisCredentialsProvider credentials;
  private @Nullable RedisCredentialsProvider sentinelCredentials;

  RedisStateStoreBuilder(String uri) {
    this.uri = uri;
    this.first = Address.parse(uri).uris().get(0);
  }

  /**
   * Keeps this application apart from others on the server; at most 200 characters. Default: {@code
   * default}.
   */
  public RedisStateStoreBuilder namespace(String namespace) {
    this.namespace = StateStore.checkedNamespace(namespace);
    return this;
  }

  /**
   * Logs in with these, which need no encoding. Default: those in the URI.
   *
   * @param user null for Redis's default user
   */
  public RedisStateStoreBuilder credentials(@Nullable String user, String password) {
    this.credentials = provider(user, password);
    return this;
  }

  /**
   * Logs in to the sentinels with these. Default: none.
   *
   * @param user null for their default user
   */
  public RedisStateStoreBuilder sentinelCredentials(@Nullable String user, String password) {
    if (first.getSentinels().isEmpty()) {
      throw new IllegalArgumentException("sentinelCredentials need a redis-sentinel:// uri");
    }
    this.sentinelCredentials = provider(user, password);
    return this;
  }

  private static RedisCredentialsProvider provider(@Nullable String user, String password) {
    if (requireNonNull(password, "password must not be null").isBlank()) {
      throw new IllegalArgumentException("password must not be blank");
    }
    RedisCredentials fixed = RedisCredentials.just(user, password.toCharArray());
    return RedisCredentialsProvider.from(() -> fixed);
  }

  /** Trusts the certificates in this PEM file, and no others. Default: those that Java trusts. */
  public RedisStateStoreBuilder trustedCertificates(Path pemFile) {
    if (!Files.isRegularFile(requireNonNull(pemFile, "trustedCertificates must not be null"))) {
      throw new IllegalArgumentException("trustedCertificates: " + pemFile + " is no file");
    }
    return tls(tls.mutate().trustManager(pemFile.toFile()).build());
  }

  /** Replaces all TLS settings with Lettuce's, for a client certificate or a key store. */
  public RedisStateStoreBuilder tls(SslOptions options) {
    if (!first.isSsl()) {
      throw new IllegalArgumentException("TLS settings need a uri that starts with rediss");
    }
    this.tls = requireNonNull(options, "tls must not be null");
    return this;
  }

  /** Returns a store, which has not connected yet. */
  public RedisStateStore build() {
    Address address = Address.parse(uri);
    for (RedisURI server : address.uris()) {
      configure(server, credentials);
      server.getSentinels().forEach(sentinel -> configure(sentinel, sentinelCredentials));
    }
    return new RedisStateStore(address, tls, namespace);
  }

  private static void configure(RedisURI server, @Nullable RedisCredentialsProvider login) {
    if (server.getTimeout().equals(RedisURI.DEFAULT_TIMEOUT_DURATION)) {
      server.setTimeout(Link.TIMEOUT);
    }
    if (login != null) {
      server.setCredentialsProvider(login);
    }
  }
}
