package io.github.resilienceomni.guard.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilienceomni.breaker.internal.BreakerRegistry;
import io.github.resilienceomni.breaker.internal.ProviderBreaker;
import io.github.resilienceomni.health.BreakerStatus;
import io.github.resilienceomni.health.Explanation;
import io.github.resilienceomni.health.HealthMatrix;
import io.github.resilienceomni.health.Phase;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.context.Fleet;
import io.github.resilienceomni.internal.hold.Audiences;
import io.github.resilienceomni.internal.hold.HoldGate;
import io.github.resilienceomni.internal.hold.HoldTable;
import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.provider.Target;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Hands out guards. A guard keeps no state, so the cache here is only for speed and for the health
 * matrix, and is emptied when one-off names fill it.
 */
public final class Guards {
  private static final int MOST_CACHED = 2048;

  private final BreakerRegistry breakers;
  private final HoldTable holds;
  private final Audiences audiences = new Audiences();
  private final Map<Target, GuardBreaker> cache = new ConcurrentHashMap<>();

  public Guards(BreakerRegistry breakers, HoldTable holds) {
    this.breakers = breakers;
    this.holds = holds;
  }

  public Context context() {
    return holds.context();
  }

  public Guard guard(Target target) {
    return cached(target).guard();
  }

  public CircuitBreaker asBreaker(Target target) {
    return cached(target);
  }

  private GuardBreaker cached(Target target) {
    GuardBreaker known = cache.get(Require.present("target", target));
    if (known != null) {
      return known;
    }
    context().fleet().spellings().use(target);
    var made = new GuardBreaker(new Guard(target, breakers, holds), context(), audiences);
    if (cache.size() >= MOST_CACHED) {
      cache.clear();
    }
    return Objects.requireNonNullElse(cache.putIfAbsent(target, made), made);
  }

  /** Creates nothing, so it is safe for names that come from outside. */
  public Explanation explain(Target target) {
    var connection = Fleet.Connection.of(Require.present("target", target));
    context().fleet().spellings().check(connection, null);
    return Explanations.of(
        target,
        status(target.provider()),
        new HoldGate(holds, connection, null),
        HoldGate.lockout(holds, target),
        context().time().now());
  }

  BreakerStatus status(String provider) {
    if (breakers.find(provider).orElse(null) instanceof ProviderBreaker breaker) {
      return breaker.getStatus();
    }
    Duration resetTimeout = context().fleet().profile(provider).resetTimeout();
    return new BreakerStatus(
        provider, Phase.CLOSED, true, Optional.empty(), 0, 0, resetTimeout, Optional.empty());
  }

  /** The matrix of what is declared, held, recently guarded, or among the given targets. */
  public HealthMatrix health(Stream<Target> routed) {
    var survey = new HealthSurvey(holds, this::status);
    breakers.providers().keySet().forEach(survey::addProvider);
    Stream.concat(routed, cache.keySet().stream()).forEach(survey::addTarget);
    return survey.finish();
  }
}
