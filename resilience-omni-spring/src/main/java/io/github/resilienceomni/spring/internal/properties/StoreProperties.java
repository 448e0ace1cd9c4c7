package io.github.resilienceomni.spring.internal.properties;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where holds and the providers' breakers are kept. A blank value counts as not set.
 *
 * @param type The store. By default the one that has settings, else sqlite if resilience-omni-jdbc
 *     is present, else none.
 * @param namespace Keeps applications apart in Redis or PostgreSQL. By default
 *     spring.application.name.
 * @param nodeName The name under which this node finds its own state after a restart. By default
 *     the host's name, or "local" with SQLite.
 * @param timeout How long start-up and shutdown wait for a store that makes no progress.
 * @param sqlite The embedded file.
 * @param postgresql The application's PostgreSQL database.
 * @param redis A Redis server, its sentinels, or a cluster.
 */
public record StoreProperties(
    @Nullable StoreType type,
    @Nullable String namespace,
    @Nullable String nodeName,
    @DefaultValue("5s") Duration timeout,
    @DefaultValue Sqlite sqlite,
    @DefaultValue Postgresql postgresql,
    @DefaultValue Redis redis) {

  /** The kinds of store. */
  public enum StoreType {
    /** An embedded file, for one node. */
    SQLITE,
    /** Tables in a data source of the application, shared by all nodes. */
    POSTGRESQL,
    /** Redis, shared by all nodes. */
    REDIS,
    /** Memory only, whatever the other store settings say. */
    NONE
  }

  /**
   * The embedded file.
   *
   * @param path The file, on a local disk. By default resilience-omni/APPLICATION.db in the working
   *     directory.
   */
  public record Sqlite(@Nullable String path) {}

  /**
   * The application's PostgreSQL database.
   *
   * @param dataSource The name of a DataSource bean. By default the only or the primary one.
   */
  public record Postgresql(@Nullable String dataSource) {}

  /**
   * A Redis server, its sentinels, or a cluster.
   *
   * @param uri Such as redis://host:6379, redis-sentinel://host:26379#master or
   *     redis-cluster://host:6379, with rediss for TLS.
   * @param username The user, if not Redis's default one.
   * @param password The password, without percent-encoding.
   * @param sentinelUsername The sentinels' user, if not their default one.
   * @param sentinelPassword The sentinels' password.
   * @param sslBundle The bundle under spring.ssl.bundle with the trusted certificates and any
   *     client certificate. By default Java's trust store is used.
   */
  public record Redis(
      @Nullable String uri,
      @Nullable String username,
      @Nullable String password,
      @Nullable String sentinelUsername,
      @Nullable String sentinelPassword,
      @Nullable String sslBundle) {
    /** Shows no setting, since the URI too may hold a password. */
    @Override
    public String toString() {
      return "Redis[hidden]";
    }
  }
}
