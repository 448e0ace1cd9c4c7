package io.github.resilienceomni;

import io.github.resilienceomni.breaker.OmniCircuitBreakerRegistry;
import io.github.resilienceomni.breaker.internal.BreakerRegistry;
import io.github.resilienceomni.failure.FailureClassifier;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.context.Fleet;
import io.github.resilienceomni.internal.context.Spellings;
import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.internal.util.Time;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.store.StateStore;
import io.github.resilienceomni.store.internal.Replica;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Builds an {@link Omni}. Each method throws an {@link IllegalArgumentException} that names the
 * setting if its value is wrong or conflicts with an earlier one. Not thread-safe.
 */
public final class OmniBuilder {
  private final Map<String, Profile> profiles = new LinkedHashMap<>();
  private final Map<Fleet.Connection, @Nullable String> quotaGroups = new LinkedHashMap<>();
  private final Spellings spellings = new Spellings();
  private Profile defaultProfile = Profile.API_KEY;
  private Clock clock = Clock.systemUTC();
  private FailureClassifier classifier = FailureClassifier.ofDefaults();
  private RandomGenerator random = Context.defaultRandom();
  private @Nullable BreakerRegistry breakers;
  private boolean jitter = true;
  private boolean observeOnly;
  private int refreshFailures = 5;
  private Duration refreshPause = Duration.ofMinutes(30);
  private @Nullable StateStore store;
  private boolean storeIsTaken;
  private @Nullable String nodeName;
  private Duration storeTimeout = Duration.ofSeconds(5);

  OmniBuilder() {}

  /** Declares a provider. One that is not declared gets the default profile. */
  public OmniBuilder provider(String provider, Profile profile) {
    String name = Require.name("provider", provider);
    spellings.declareProvider(name);
    if (profiles.putIfAbsent(name, Require.present("profile", profile)) != null) {
      throw new IllegalArgumentException("provider '" + name + "' is declared twice");
    }
    return this;
  }

  /** The profile of providers that are not declared. Default: {@link Profile#API_KEY}. */
  public OmniBuilder defaultProfile(Profile profile) {
    this.defaultProfile = Require.present("defaultProfile", profile);
    return this;
  }

  /** Declares a connection, so that the health matrix shows it before its first call. */
  public OmniBuilder connection(String provider, String connection) {
    var declared = Fleet.Connection.of(provider, connection);
    spellings.declare(declared, null);
    quotaGroups.putIfAbsent(declared, null);
    return this;
  }

  /**
   * Declares connections that share their limits, as the keys of one organisation or project do.
   * Rate, quota and billing holds then cover them all.
   */
  public OmniBuilder quotaGroup(String provider, String group, String... connections) {
    String name = Require.name("group", group);
    Require.atLeast("the number of connections", connections.length, 1);
    for (String member : connections) {
      var connection = Fleet.Connection.of(provider, member);
      spellings.declare(connection, name);
      String other = quotaGroups.putIfAbsent(connection, name);
      if (other != null && !other.equals(name)) {
        throw new IllegalArgumentException(
            "quotaGroup: " + connection + " is already in '" + other + "'");
      }
    }
    return this;
  }

  /**
   * The source of time. A clock that is also a {@code ScheduledExecutorService}, as the testkit's
   * is, runs the timers and waits too. Default: the system's.
   */
  public OmniBuilder clock(Clock clock) {
    this.clock = Require.present("clock", clock);
    return this;
  }

  /** Decides whom a failure blames. Default: {@link FailureClassifier#ofDefaults()}. */
  public OmniBuilder classifier(FailureClassifier classifier) {
    this.classifier = Require.present("classifier", classifier);
    return this;
  }

  /**
   * Keeps the providers' breakers in a registry that also serves other code. There only declared
   * and guarded providers get a profile. Its default config does not apply to them; another one
   * given for a provider's name does. Default: a registry of its own, in which a name is a
   * provider's.
   */
  public OmniBuilder circuitBreakers(OmniCircuitBreakerRegistry registry) {
    if (!(Require.present("circuitBreakers", registry) instanceof BreakerRegistry ours)) {
      throw new IllegalArgumentException(
          "circuitBreakers must come from OmniCircuitBreakerRegistry.of");
    }
    this.breakers = ours;
    return this;
  }

  /** With false, switches jitter off for every profile. Default: each profile decides. */
  public OmniBuilder jitter(boolean jitter) {
    this.jitter = jitter;
    return this;
  }

  /** The source of jitter, for repeatable runs. It must be safe for the threads that call. */
  public OmniBuilder random(RandomGenerator random) {
    this.random = Require.present("random", random);
    return this;
  }

  /** Starts in observe-only mode, which records everything and blocks nothing. Default: off. */
  public OmniBuilder observeOnly(boolean observeOnly) {
    this.observeOnly = observeOnly;
    return this;
  }

  /** How many failed token refreshes in a row cause how long a pause. Default: 5, and 30 min. */
  public OmniBuilder tokenRefresh(int failures, Duration pause) {
    this.refreshFailures = Require.atLeast("tokenRefresh failures", failures, 1);
    this.refreshPause = Require.positive("tokenRefresh pause", pause);
    return this;
  }

  /**
   * Keeps holds and the providers' breakers in a store, so that they survive restarts and reach the
   * other nodes that use it. No call waits for the store. The {@code Omni} closes it. Default:
   * none.
   */
  public OmniBuilder store(StateStore store) {
    if (this.store != null && !storeIsTaken) {
      throw new IllegalArgumentException("store is set twice");
    }
    this.store = Require.present("store", store);
    this.storeIsTaken = false;
    return this;
  }

  /**
   * How long {@link #build} and {@link Omni#close} wait for a store that makes no progress. After
   * that, start-up goes on and merges the stored state when it comes. Default: 5 s.
   */
  public OmniBuilder storeTimeout(Duration timeout) {
    this.storeTimeout = Require.positive("storeTimeout", timeout);
    return this;
  }

  /**
   * The name under which this node finds again, after a restart, what it keeps to itself: its
   * breakers' counts and the verdicts that network errors caused. Default: the host's name, or one
   * fixed name if the store is not shared.
   */
  public OmniBuilder nodeName(String nodeName) {
    this.nodeName = Require.name("nodeName", nodeName);
    return this;
  }

  /**
   * Returns the {@code Omni}, with the stored state loaded if it has a store that answers.
   *
   * @throws IllegalStateException if the store already went to an {@code Omni}
   */
  public Omni build() {
    if (storeIsTaken) {
      throw new IllegalStateException("store: it already belongs to another Omni");
    }
    var context =
        new Context(Time.owned(clock), classifier, new Fleet(defaultProfile), jitter, random);
    context.setObserveOnly(observeOnly);
    BreakerRegistry registry =
        breakers != null ? breakers : (BreakerRegistry) OmniCircuitBreakerRegistry.ofDefaults();
    registry.attach(context, breakers == null);
    var settings = store == null ? null : new Replica.Settings(store, nodeName, storeTimeout);
    var omni = new Omni(context, registry, refreshFailures, refreshPause, settings);
    profiles.forEach(omni::setProfile);
    quotaGroups.forEach(
        (connection, group) -> omni.setQuotaGroup(connection.provider(), connection.name(), group));
    storeIsTaken = store != null;
    omni.loadStoredState();
    return omni;
  }
}
