package io.github.resilienceomni.breaker.internal;

import static java.util.Objects.requireNonNull;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.ConfigurationNotFoundException;
import io.github.resilience4j.core.RegistryStore;
import io.github.resilience4j.core.registry.AbstractRegistry;
import io.github.resilience4j.core.registry.RegistryEventConsumer;
import io.github.resilienceomni.breaker.OmniCircuitBreakerRegistry;
import io.github.resilienceomni.health.BreakerStatus;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.context.Fleet;
import io.github.resilienceomni.internal.util.Require;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resilience4j's registry, making our breakers. Those of providers get a profile in place of the
 * default config, whose usual slow-call threshold every model call would pass.
 */
public final class BreakerRegistry extends AbstractRegistry<CircuitBreaker, CircuitBreakerConfig>
    implements OmniCircuitBreakerRegistry {

  private volatile Context context;
  private volatile boolean namesAreProviders;
  private volatile @Nullable BreakerJournal journal;
  private boolean attached;

  public BreakerRegistry(
      Map<String, CircuitBreakerConfig> configs,
      List<RegistryEventConsumer<CircuitBreaker>> consumers,
      Map<String, String> tags,
      RegistryStore<CircuitBreaker> store) {
    super(configs.getOrDefault(DEFAULT_CONFIG, Policy.STOCK_DEFAULTS), consumers, tags, store);
    configurations.putAll(configs);
    this.context = Context.standalone(getDefaultConfig().getClock());
  }

  /**
   * Joins an {@code Omni}.
   *
   * @param namesAreProviders whether a name that comes without a config is a provider's even if it
   *     was not declared
   */
  public synchronized void attach(Context omni, boolean namesAreProviders) {
    if (attached) {
      throw new IllegalArgumentException(
          "circuitBreakers: this registry already belongs to another Omni");
    }
    providers().keySet().forEach(omni.fleet().spellings()::useProvider);
    this.attached = true;
    this.context = omni;
    this.namesAreProviders = namesAreProviders;
  }

  /** Frees it for another {@code Omni}. */
  public synchronized void detach(Context omni) {
    attached &= context != omni;
  }

  public void setJournal(@Nullable BreakerJournal journal) {
    this.journal = journal;
    ours().forEach(breaker -> breaker.follow(journal));
  }

  @Override
  protected CircuitBreaker computeIfAbsent(String name, Supplier<CircuitBreaker> supplier) {
    CircuitBreaker entry = super.computeIfAbsent(name, supplier);
    BreakerJournal known = journal;
    if (known != null && entry instanceof ProviderBreaker breaker) {
      breaker.follow(known);
    }
    return entry;
  }

  @Override
  public ProviderBreaker provider(String provider) {
    String name = Require.name("provider", provider);
    if (!isProvider(name)) {
      context.fleet().spellings().useProvider(name);
    }
    return storedProvider(name);
  }

  /** Like {@link #provider}, but a name from a store fixes no spelling: it may be an old typo. */
  public ProviderBreaker storedProvider(String name) {
    CircuitBreaker entry = computeIfAbsent(name, () -> create(name, null, true, Map.of()));
    if (!(entry instanceof ProviderBreaker breaker)) {
      throw new IllegalStateException(notOurs(name));
    }
    breaker.serve(context, getDefaultConfig());
    breaker.follow(journal);
    return breaker;
  }

  private boolean isProvider(String name) {
    return find(name).orElse(null) instanceof ProviderBreaker breaker && breaker.hasProfile();
  }

  /** The breakers that have a profile, by name. */
  public Map<String, ProviderBreaker> providers() {
    Map<String, ProviderBreaker> providers = new TreeMap<>();
    ours()
        .filter(breaker -> breaker.getProfile().isPresent())
        .forEach(breaker -> providers.put(breaker.getName(), breaker));
    return providers;
  }

  private Stream<ProviderBreaker> ours() {
    return entryMap.values().stream()
        .filter(ProviderBreaker.class::isInstance)
        .map(ProviderBreaker.class::cast);
  }

  private ProviderBreaker create(
      String name,
      @Nullable CircuitBreakerConfig config,
      boolean isProvider,
      Map<String, String> tags) {
    Fleet fleet = context.fleet();
    if (isProvider || namesAreProviders) {
      fleet.spellings().checkProvider(name);
    }
    if (!isProvider && !fleet.isDeclared(name)) {
      return new ProviderBreaker(name, config, null, getAllTags(tags), null);
    }

    // Resilience4j's annotation hands the default config in as if it were the name's own.
    CircuitBreakerConfig own = getDefaultConfig().equals(config) ? null : config;
    return new ProviderBreaker(name, own, fleet.profile(name), getAllTags(tags), context);
  }

  private static String notOurs(String name) {
    return "the breaker of provider '" + name + "' must be an OmniCircuitBreaker of that name";
  }

  @Override
  public List<BreakerStatus> statuses() {
    return ours()
        .map(ProviderBreaker::getStatus)
        .sorted(Comparator.comparing(BreakerStatus::name))
        .toList();
  }

  @Override
  public void resetAll() {
    getAllCircuitBreakers().forEach(CircuitBreaker::reset);
  }

  @Override
  public Optional<CircuitBreaker> remove(String name) {
    Optional<CircuitBreaker> removed = super.remove(name);
    context.fleet().spellings().forgetProvider(name);
    removed.ifPresent(entry -> setRetired(entry, true));
    return removed;
  }

  @Override
  public Optional<CircuitBreaker> replace(String name, CircuitBreaker newEntry) {
    boolean isProvider = isProvider(name);
    if (isProvider && !(newEntry instanceof ProviderBreaker && newEntry.getName().equals(name))) {
      throw new IllegalArgumentException(notOurs(name));
    }
    Optional<CircuitBreaker> replaced = super.replace(name, newEntry);
    replaced.ifPresent(entry -> setRetired(entry, true));
    setRetired(newEntry, false);
    if (isProvider && newEntry instanceof ProviderBreaker breaker) {
      breaker.getProfile().ifPresent(profile -> context.fleet().setProfile(name, profile));
      provider(name);
    }
    return replaced;
  }

  private static void setRetired(CircuitBreaker entry, boolean retired) {
    if (entry instanceof ProviderBreaker breaker) {
      breaker.setRetired(retired);
    }
  }

  @Override
  public Set<CircuitBreaker> getAllCircuitBreakers() {
    return new HashSet<>(entryMap.values());
  }

  @Override
  public CircuitBreaker circuitBreaker(String name) {
    return circuitBreaker(name, Map.of());
  }

  @Override
  public CircuitBreaker circuitBreaker(String name, Map<String, String> tags) {
    if (namesAreProviders || (name != null && context.fleet().isDeclared(name))) {
      String provider = Require.name("name", name);
      return computeIfAbsent(
          provider,
          () -> {
            context.fleet().spellings().useProvider(provider);
            return create(provider, null, true, tags);
          });
    }
    return circuitBreaker(name, getDefaultConfig(), tags);
  }

  @Override
  public CircuitBreaker circuitBreaker(String name, CircuitBreakerConfig config) {
    return circuitBreaker(name, config, Map.of());
  }

  @Override
  public CircuitBreaker circuitBreaker(
      String name, CircuitBreakerConfig config, Map<String, String> tags) {
    return circuitBreaker(name, () -> config, tags);
  }

  @Override
  public CircuitBreaker circuitBreaker(String name, String configName) {
    return circuitBreaker(name, configName, Map.of());
  }

  @Override
  public CircuitBreaker circuitBreaker(String name, String configName, Map<String, String> tags) {
    return circuitBreaker(
        name,
        () ->
            getConfiguration(configName)
                .orElseThrow(() -> new ConfigurationNotFoundException(configName)),
        tags);
  }

  @Override
  public CircuitBreaker circuitBreaker(String name, Supplier<CircuitBreakerConfig> config) {
    return circuitBreaker(name, config, Map.of());
  }

  @Override
  public CircuitBreaker circuitBreaker(
      String name, Supplier<CircuitBreakerConfig> config, Map<String, String> tags) {
    return computeIfAbsent(
        name,
        () -> {
          CircuitBreakerConfig given = requireNonNull(config, SUPPLIER_MUST_NOT_BE_NULL).get();
          return create(name, requireNonNull(given, CONFIG_MUST_NOT_BE_NULL), false, tags);
        });
  }
}
