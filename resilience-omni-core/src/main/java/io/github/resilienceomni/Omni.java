package io.github.resilienceomni;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilienceomni.breaker.OmniCircuitBreakerRegistry;
import io.github.resilienceomni.breaker.internal.BreakerRegistry;
import io.github.resilienceomni.cooldown.ConnectionCooldownRegistry;
import io.github.resilienceomni.cooldown.internal.Cooldowns;
import io.github.resilienceomni.guard.internal.Guards;
import io.github.resilienceomni.health.CallListener;
import io.github.resilienceomni.health.Explanation;
import io.github.resilienceomni.health.HealthMatrix;
import io.github.resilienceomni.health.OmniEvent;
import io.github.resilienceomni.health.Subscription;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.context.Fleet;
import io.github.resilienceomni.internal.hold.HoldTable;
import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.lockout.ModelLockoutRegistry;
import io.github.resilienceomni.lockout.internal.Lockouts;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.route.RouteBuilder;
import io.github.resilienceomni.route.RouteListener;
import io.github.resilienceomni.route.internal.Routes;
import io.github.resilienceomni.store.StoreStatus;
import io.github.resilienceomni.store.internal.Replica;
import io.github.resilienceomni.token.TokenRefreshBreaker;
import io.github.resilienceomni.token.internal.TokenRefreshes;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The three layers of one program, and the guards and routes over them. Make one and share it.
 * Thread-safe.
 */
public final class Omni implements AutoCloseable {
  private final Context context;
  private final BreakerRegistry breakers;
  private final HoldTable holds;
  private final Cooldowns cooldowns;
  private final Lockouts lockouts;
  private final Guards guards;
  private final TokenRefreshes tokens;
  private final Routes routes;
  private final @Nullable Replica replica;

  Omni(
      Context context,
      BreakerRegistry breakers,
      int refreshFailures,
      Duration refreshPause,
      Replica.@Nullable Settings store) {
    this.context = context;
    this.breakers = breakers;
    this.holds = new HoldTable(context);
    this.cooldowns = new Cooldowns(holds);
    this.lockouts = new Lockouts(holds);
    this.guards = new Guards(breakers, holds);
    this.tokens = new TokenRefreshes(holds, refreshFailures, refreshPause);
    this.routes = new Routes(guards, tokens);
    this.replica = store == null ? null : new Replica(store, holds, breakers);
  }

  void loadStoredState() {
    if (replica != null) {
      replica.start();
    }
  }

  /** Returns a builder. */
  public static OmniBuilder builder() {
    return new OmniBuilder();
  }

  /**
   * Returns a target's three layers as one Resilience4j breaker. It takes all permits or none, and
   * records each outcome in the layer that it belongs to. Resilience4j fixes the words of a
   * rejection: {@link #explain} gives its layer, cause and wait.
   *
   * @throws IllegalArgumentException if the provider or connection is in use in other letter case
   */
  public CircuitBreaker guard(Target target) {
    return guards.asBreaker(target);
  }

  /**
   * Returns a route that prefers the targets in this order.
   *
   * @throws IllegalArgumentException if there is no target, or one appears twice
   */
  public Route route(List<Target> targets) {
    return routes.builder(null).targets(targets).build();
  }

  /** Starts a route with a name, tiers and limits of its own. */
  public RouteBuilder route(String name) {
    return routes.builder(Require.name("name", name));
  }

  /** The routes that have a name, sorted by it. */
  public Map<String, Route> routes() {
    return routes.named();
  }

  /** Layer 1. */
  public OmniCircuitBreakerRegistry circuitBreakers() {
    return breakers;
  }

  /** Layer 2. */
  public ConnectionCooldownRegistry cooldowns() {
    return cooldowns;
  }

  /** Layer 3. */
  public ModelLockoutRegistry lockouts() {
    return lockouts;
  }

  /** The breaker around OAuth token refresh. */
  public TokenRefreshBreaker tokenRefresh() {
    return tokens;
  }

  /** Says whether a target would be called now, and why. It spends and creates nothing. */
  public Explanation explain(Target target) {
    return guards.explain(target);
  }

  /** The health of everything that is declared, routed to, held or recently guarded. */
  public HealthMatrix health() {
    return guards.health(routes.targets());
  }

  /** Listens to every change of a provider's phase or of a hold. What it throws is logged. */
  public Subscription onEvent(Consumer<? super OmniEvent> listener) {
    return context.eventListeners().add(listener)::run;
  }

  /** Listens to failed and rejected calls. What it throws is logged. */
  public Subscription addCallListener(CallListener listener) {
    return context.callListeners().add(listener)::run;
  }

  /** Follows the calls of all routes. What it throws is logged. */
  public Subscription addRouteListener(RouteListener listener) {
    return routes.listen(listener);
  }

  /** Declares a provider, or changes its profile. Its breaker and holds stay as they are. */
  public void setProfile(String provider, Profile profile) {
    String name = Require.name("provider", provider);
    context.fleet().setProfile(name, Require.present("profile", profile));
    breakers.provider(name);
  }

  /**
   * Declares a connection, and puts it into a quota group of its provider or, with null, into none.
   */
  public void setQuotaGroup(String provider, String connection, @Nullable String group) {
    context
        .fleet()
        .setQuotaGroup(
            Fleet.Connection.of(provider, connection),
            group == null ? null : Require.name("group", group));
    holds.invalidate();
  }

  /** Switches observe-only mode, in which everything is recorded and no call is blocked. */
  public void setObserveOnly(boolean observeOnly) {
    context.setObserveOnly(observeOnly);
  }

  /** Whether observe-only mode is on. */
  public boolean isObserveOnly() {
    return context.isObserveOnly();
  }

  /** Says that a connection has a new secret, which lifts its {@code AUTH} hold. */
  public void secretReplaced(String provider, String connection) {
    tokens.secretReplaced(Fleet.Connection.of(provider, connection));
  }

  /** Clears one provider in all three layers, manual holds and states included. */
  public void reset(String provider) {
    String name = Require.name("provider", provider);
    context.fleet().spellings().checkProvider(name);
    reset(name::equals);
  }

  /** Clears every provider in all three layers. */
  public void resetAll() {
    reset(name -> true);
  }

  private void reset(Predicate<String> provider) {
    holds.releaseAll(key -> provider.test(key.provider()));
    tokens.forget(provider);
    routes.forget(provider);
    breakers.providers().values().stream()
        .filter(breaker -> provider.test(breaker.getName()))
        .forEach(CircuitBreaker::reset);
  }

  /** How the store is doing; empty if there is none. It asks the store nothing. */
  public Optional<StoreStatus> storeStatus() {
    return Optional.ofNullable(replica).map(Replica::status);
  }

  /** The one source of time. */
  public Clock clock() {
    return context.time().clock();
  }

  /**
   * Writes what the store still lacks, closes it, and stops the background work. Calls in flight
   * still get their answers.
   */
  @Override
  public void close() {
    if (replica != null) {
      replica.close();
    }
    breakers.detach(context);
    context.time().close();
  }
}
