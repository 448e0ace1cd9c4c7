package io.github.resilienceomni.internal.context;

import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.provider.Target;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The declared providers, connections and quota groups. They may change while calls run. */
public final class Fleet {
  /** A connection's full name. */
  public record Connection(String provider, String name) {
    public static Connection of(String provider, String connection) {
      return new Connection(
          Require.name("provider", provider), Require.name("connection", connection));
    }

    public static Connection of(Target target) {
      return new Connection(target.provider(), target.connection());
    }

    @Override
    public String toString() {
      return provider + "/" + name;
    }
  }

  private final Profile defaultProfile;
  private final Map<String, Profile> profiles = new ConcurrentHashMap<>();
  private final Map<Connection, Optional<String>> quotaGroups = new ConcurrentHashMap<>();
  private final AtomicInteger groupChanges = new AtomicInteger();
  private final Spellings spellings = new Spellings();

  public Fleet(Profile defaultProfile) {
    this.defaultProfile = defaultProfile;
  }

  public Spellings spellings() {
    return spellings;
  }

  public void setProfile(String provider, Profile profile) {
    spellings.declareProvider(provider);
    profiles.put(provider, profile);
  }

  public Profile profile(String provider) {
    return profiles.getOrDefault(provider, defaultProfile);
  }

  public boolean isDeclared(String provider) {
    return profiles.containsKey(provider);
  }

  public void setQuotaGroup(Connection connection, @Nullable String group) {
    spellings.declare(connection, group);
    quotaGroups.put(connection, Optional.ofNullable(group));
    groupChanges.incrementAndGet();
  }

  public Optional<String> quotaGroup(Connection connection) {
    return quotaGroups.getOrDefault(connection, Optional.empty());
  }

  public int groupChanges() {
    return groupChanges.get();
  }

  public Set<Connection> connections() {
    return Collections.unmodifiableSet(quotaGroups.keySet());
  }
}
