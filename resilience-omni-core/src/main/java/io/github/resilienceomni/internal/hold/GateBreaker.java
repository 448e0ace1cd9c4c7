package io.github.resilienceomni.internal.hold;

import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.event.CircuitBreakerOnResetEvent;
import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.health.Layer;
import io.github.resilienceomni.internal.context.Admission;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.context.Outcomes;
import io.github.resilienceomni.internal.context.StockEvents;
import io.github.resilienceomni.internal.context.WindowCounts;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.internal.util.Require;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Gate} as a Resilience4j breaker, so that it fits wherever one does. It is OPEN while it
 * rejects, and HALF_OPEN around a trial. Opening it by hand places a manual hold.
 */
public abstract class GateBreaker implements CircuitBreaker {
  private static final Duration FOR_EVER = Duration.ofMillis(Long.MAX_VALUE);
  private static final CircuitBreakerConfig CONFIG = CircuitBreakerConfig.ofDefaults();

  private final Gate gate;
  private final HoldGate narrowest;
  private final Object identity;
  private final Context context;
  private final Audiences audiences;
  private final LongAdder notPermitted = new LongAdder();

  /**
   * Adapts a gate.
   *
   * @param narrowest where manual holds go
   * @param identity equal for breakers that stand for the same thing
   */
  protected GateBreaker(
      Gate gate, HoldGate narrowest, Object identity, Context context, Audiences audiences) {
    this.gate = gate;
    this.narrowest = narrowest;
    this.identity = identity;
    this.context = context;
    this.audiences = audiences;
  }

  /** Whether this is the one among stacked layers that tells the call listeners of a failure. */
  protected abstract boolean reports(Failure failure);

  /** Whether a failure counts as an error here, and not as an ignored one. */
  protected abstract boolean records(Failure failure);

  /** Ends whatever makes it reject calls. */
  protected abstract void clear();

  @Override
  public final boolean tryAcquirePermission() {
    return gate.isClear() || acquireSlowly();
  }

  private boolean acquireSlowly() {
    Layer refusing = gate.tryAcquire(context.time().now());
    if (refusing != null) {
      notPermitted.increment();
      context.reportRejection(narrowest.provider(), refusing);
    }
    StockEvents events = audience();
    if (events != null && refusing != null) {
      events.notPermitted(getName());
    }
    return refusing == null || context.isObserveOnly();
  }

  @Override
  public final void acquirePermission() {
    if (!tryAcquirePermission()) {
      throw CallNotPermittedException.createCallNotPermittedException(this);
    }
  }

  @Override
  public final void releasePermission() {
    gate.release(Admission.ANONYMOUS);
  }

  @Override
  public final void onSuccess(long duration, TimeUnit unit) {
    long nanos = unit.toNanos(duration);
    gate.onSuccess(Admission.ANONYMOUS, nanos);
    StockEvents events = audience();
    if (events != null) {
      events.success(getName(), nanos);
    }
  }

  @Override
  public final void onResult(long duration, TimeUnit unit, @Nullable Object result) {
    if (context.outcomes().mayBeFailure(result)) {
      long now = context.time().now();
      Failure failure = context.outcomes().ofResult(narrowest.provider(), result, now);
      if (failure != null) {
        onFailure(failure, result, unit.toNanos(duration), now);
        return;
      }
    }
    onSuccess(duration, unit);
  }

  @Override
  public final void onError(long duration, TimeUnit unit, Throwable thrown) {
    long now = context.time().now();
    Throwable error = Outcomes.unwrap(thrown);
    onFailure(
        context.outcomes().ofError(narrowest.provider(), error, now),
        error,
        unit.toNanos(duration),
        now);
  }

  private void onFailure(Failure failure, @Nullable Object outcome, long nanos, long now) {
    if (reports(failure)) {
      context.reportFailure(narrowest.provider(), failure);
    }
    gate.onFailure(failure, outcome, Admission.dated(Admission.ANONYMOUS, nanos, now), nanos, now);
    StockEvents events = audience();
    if (events != null) {
      events.error(getName(), nanos, Outcomes.redact(failure, outcome), !records(failure));
    }
  }

  /** Returns the publisher if there is one, after telling it of any change of state. */
  private @Nullable StockEvents audience() {
    Audiences.Audience audience = audiences.find(identity);
    return audience == null ? null : catchUp(audience);
  }

  private StockEvents catchUp(Audiences.Audience audience) {
    State to = getState();
    State from = audience.knownState().getAndSet(to);
    if (from == State.CLOSED && to == State.HALF_OPEN) {
      audience.events().transition(getName(), from, State.OPEN);
      from = State.OPEN;
    }
    audience.events().transition(getName(), from, to);
    return audience.events();
  }

  @Override
  public final State getState() {
    if (gate.isClear()) {
      return State.CLOSED;
    }
    long now = context.time().now();
    long until = gate.blockedUntil(now);
    if (until == Millis.NEVER) {
      return State.FORCED_OPEN;
    }
    if (isHeld(now)) {
      return State.OPEN;
    }
    return gate.isOnTrial(now) ? State.HALF_OPEN : State.CLOSED;
  }

  /** Whether it rejects calls for another reason than a trial under way. */
  protected abstract boolean isHeld(long now);

  @Override
  public final void reset() {
    transitionToClosedState();
    StockEvents events = audience();
    if (events != null) {
      events.processEvent(new CircuitBreakerOnResetEvent(getName()));
    }
  }

  @Override
  public final void transitionToClosedState() {
    clear();
    audience();
  }

  @Override
  public final void transitionToOpenState() {
    transitionToOpenStateFor(context.fleet().profile(narrowest.provider()).resetTimeout());
  }

  @Override
  public final void transitionToOpenStateFor(Duration waitDuration) {
    narrowest.byHand().hold(waitDuration, "opened by hand");
    audience();
  }

  @Override
  public final void transitionToOpenStateUntil(Instant waitUntil) {
    Duration wait =
        Duration.between(context.time().instant(), Require.present("waitUntil", waitUntil));
    transitionToOpenStateFor(wait.isNegative() ? Duration.ZERO : wait);
  }

  @Override
  public final void transitionToForcedOpenState() {
    transitionToOpenStateFor(FOR_EVER);
  }

  @Override
  public final void transitionToHalfOpenState() {
    throw onlyForProviders(State.HALF_OPEN);
  }

  @Override
  public final void transitionToDisabledState() {
    throw onlyForProviders(State.DISABLED);
  }

  @Override
  public final void transitionToMetricsOnlyState() {
    throw onlyForProviders(State.METRICS_ONLY);
  }

  private UnsupportedOperationException onlyForProviders(State state) {
    return new UnsupportedOperationException(
        "'"
            + getName()
            + "' cannot be put into "
            + state
            + ": only a provider's breaker can. To block nothing, use Omni.setObserveOnly");
  }

  @Override
  public final String getName() {
    return narrowest.toString();
  }

  @Override
  public final CircuitBreakerConfig getCircuitBreakerConfig() {
    return CONFIG;
  }

  /** A hold has no window: it shows the failures since the last success, and no rates. */
  @Override
  public Metrics getMetrics() {
    int failures = narrowest.failureCount();
    return new WindowCounts(failures, failures, 0, 0, Integer.MAX_VALUE, notPermitted.sum());
  }

  @Override
  public final Map<String, String> getTags() {
    return Map.of();
  }

  @Override
  public final EventPublisher getEventPublisher() {
    return audiences.open(identity, getState()).events();
  }

  @Override
  public final long getCurrentTimestamp() {
    return context.time().nanos();
  }

  @Override
  public final TimeUnit getTimestampUnit() {
    return TimeUnit.NANOSECONDS;
  }

  @Override
  public final String toString() {
    return "CircuitBreaker '" + getName() + "'";
  }
}
