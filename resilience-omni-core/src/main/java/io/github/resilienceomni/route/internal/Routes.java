package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.guard.internal.Guards;
import io.github.resilienceomni.health.Subscription;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.util.Alarm;
import io.github.resilienceomni.internal.util.Listeners;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.route.RouteBuilder;
import io.github.resilienceomni.route.RouteListener;
import io.github.resilienceomni.token.internal.TokenRefreshes;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes of one {@code Omni}, and what they share. */
public final class Routes {
  static final String UNNAMED = "default";

  final Guards guards;
  final Context context;
  final TokenRefreshes tokens;
  final Listeners<RouteListener> listeners = new Listeners<>();

  /**
   * Counts the moments at which a resting target came due, so that calls need not read the clock.
   */
  final AtomicInteger wakeUps = new AtomicInteger();

  final Alarm waker;
  final TrackRecords records;
  final long startedAt;

  private final Map<String, Route> named = new ConcurrentHashMap<>();
  private final Set<Route> all =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  public Routes(Guards guards, TokenRefreshes tokens) {
    this.guards = guards;
    this.context = guards.context();
    this.tokens = tokens;
    this.startedAt = context.time().now();
    this.records = new TrackRecords(context.fleet());
    context.eventListeners().add(records::hear);
    this.waker = context.time().alarm(wakeUps::incrementAndGet);
  }

  /** A route without a name is not kept alive. */
  public RouteBuilder builder(@Nullable String name) {
    return new RouteSettings(this, name);
  }

  Route add(Route route, boolean isNamed) {
    if (isNamed && named.putIfAbsent(route.name(), route) != null) {
      throw new IllegalArgumentException(
          "name: there already is a route '" + route.name() + "'; change it with setTiers");
    }
    all.add(route);
    return route;
  }

  public Map<String, Route> named() {
    return Collections.unmodifiableMap(new TreeMap<>(named));
  }

  /** Drops what steering has learnt, as an operator's reset asks. */
  public void forget(Predicate<String> provider) {
    records.forget(provider);
  }

  public Stream<Target> targets() {
    return Arrays.stream(all.toArray(new Route[0])).flatMap(route -> route.targets().stream());
  }

  public Subscription listen(RouteListener listener) {
    return listeners.add(listener)::run;
  }
}
