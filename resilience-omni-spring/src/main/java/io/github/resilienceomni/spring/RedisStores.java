package io.github.resilienceomni.spring;

import io.github.resilienceomni.redis.RedisStateStore;
import io.github.resilienceomni.redis.RedisStateStoreBuilder;
import io.github.resilienceomni.spring.internal.properties.Setting;
import io.github.resilienceomni.spring.internal.properties.StoreProperties;
import io.github.resilienceomni.store.StateStore;
import io.lettuce.core.SslOptions;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.NoSuchSslBundleException;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ApplicationContext;

/** Turns properties into the store of {@code resilience-omni-redis}. */
final class RedisStores {
  private static final Setting AT = Setting.STORE.child("redis");
  private static final Pattern HAS_LOGIN = Pattern.compile("://[^/?#]*@");

  private RedisStores() {}

  static StateStore of(
      StoreProperties.Redis settings, String namespace, ApplicationContext context) {
    String uri = AT.require("uri", settings.uri());
    RedisStateStoreBuilder builder = AT.child("uri").get(() -> RedisStateStore.builder(uri));
    Setting.STORE.apply("namespace", namespace, builder::namespace);
    if (settings.username() != null || settings.password() != null) {
      if (HAS_LOGIN.matcher(uri).find()) {
        throw AT.child("uri")
            .invalid("it holds a login, and so do username and password; keep one of the two");
      }
      builder.credentials(
          user("username", settings.username()), AT.require("password", settings.password()));
    }
    if (settings.sentinelUsername() != null || settings.sentinelPassword() != null) {
      AT.apply(
          "sentinel-password",
          AT.require("sentinel-password", settings.sentinelPassword()),
          password ->
              builder.sentinelCredentials(
                  user("sentinel-username", settings.sentinelUsername()), password));
    }
    AT.apply("ssl-bundle", settings.sslBundle(), name -> builder.tls(tls(bundle(name, context))));
    return builder.build();
  }

  private static @Nullable String user(String setting, @Nullable String name) {
    return name == null ? null : AT.require(setting, name);
  }

  private static SslBundle bundle(String name, ApplicationContext context) {
    try {
      return context.getBean(SslBundles.class).getBundle(name);
    } catch (NoSuchSslBundleException e) {
      throw new IllegalArgumentException("there is no such bundle under spring.ssl.bundle", e);
    }
  }

  private static SslOptions tls(SslBundle bundle) {
    SslOptions.Builder tls =
        SslOptions.builder()
            .keyManager(bundle.getManagers().getKeyManagerFactory())
            .trustManager(bundle.getManagers().getTrustManagerFactory());
    if (bundle.getOptions().getCiphers() != null) {
      tls.cipherSuites(bundle.getOptions().getCiphers());
    }
    if (bundle.getOptions().getEnabledProtocols() != null) {
      tls.protocols(bundle.getOptions().getEnabledProtocols());
    }
    return tls.build();
  }
}
