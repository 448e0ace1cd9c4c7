package io.github.resilienceomni.redis;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.RedisURI;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where Redis is. No message here quotes the URI, which may hold a password.
 *
 * @param uris one server, one set of sentinels, or a cluster's seeds
 * @param shown the URI without its user, password and options
 */
record Address(List<RedisURI> uris, boolean cluster, String shown) {
  private static final Pattern PARTS =
      Pattern.compile(
          "(?<scheme>[^:/]+)://(?<user>[^/?#]*@)?(?<hosts>[^/?#@]+)(?<rest>[/?#][^@]*)?");
  private static final Pattern HOST =
      Pattern.compile("(?<name>[\\w.-]+|\\[[\\w:.%]+])(:(?<port>\\d{1,5}))?");
  private static final Set<String> SCHEMES =
      Set.of(
          "redis",
          "rediss",
          "redis-sentinel",
          "rediss-sentinel",
          "redis-cluster",
          "rediss-cluster");

  static Address parse(String uri) {
    Matcher parts = PARTS.matcher(requireNonNull(uri, "uri must not be null").strip());
    String scheme = parts.matches() ? parts.group("scheme").toLowerCase(Locale.ROOT) : "";
    if (!SCHEMES.contains(scheme)) {
      throw invalid();
    }
    List<String> hosts = Stream.of(parts.group("hosts").split(",", -1)).map(String::strip).toList();
    if (!hosts.stream().allMatch(HOST.asMatchPredicate())) {
      throw invalid();
    }
    if (hosts.size() > 1 && !scheme.contains("-")) {
      throw new IllegalArgumentException(
          "uri names several hosts, so it must start with redis-sentinel:// or redis-cluster://");
    }
    boolean cluster = scheme.endsWith("-cluster");
    String start = scheme.replace("-cluster", "") + "://" + orEmpty(parts, "user");
    String rest = orEmpty(parts, "rest");
    String allHosts = String.join(",", hosts);
    List<RedisURI> uris =
        (cluster ? hosts : List.of(allHosts))
            .stream().map(host -> lettuce(start + host + rest)).toList();
    if (cluster && uris.get(0).getDatabase() != 0) {
      throw new IllegalArgumentException("uri names a database, but a cluster has only number 0");
    }
    return new Address(uris, cluster, scheme + "://" + allHosts + rest.replaceAll("\\?[^#]*", ""));
  }

  private static String orEmpty(Matcher parts, String group) {
    return parts.group(group) == null ? "" : parts.group(group);
  }

  @SuppressWarnings("UnusedException") // Its message quotes the URI.
  private static RedisURI lettuce(String uri) {
    try {
      RedisURI parsed = RedisURI.create(new URI(uri));
      // Lettuce leaves the port in a name with an underscore, as Docker Compose makes them.
      Matcher host = HOST.matcher(Objects.requireNonNullElse(parsed.getHost(), ""));
      if (host.matches() && host.group("port") != null) {
        parsed.setHost(host.group("name"));
        parsed.setPort(Integer.parseInt(host.group("port")));
      }
      return parsed;
    } catch (URISyntaxException | IllegalArgumentException | IllegalStateException error) {
      throw invalid();
    }
  }

  private static IllegalArgumentException invalid() {
    return new IllegalArgumentException(
        "uri must look like redis://host:6379/0, redis-sentinel://host1:26379,host2:26379#master"
            + " or redis-cluster://host1:6379,host2:6379, with rediss for TLS. A password goes"
            + " before the host, as user:password@, and must be percent-encoded");
  }
}
