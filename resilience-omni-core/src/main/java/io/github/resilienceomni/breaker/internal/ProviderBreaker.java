package io.github.resilienceomni.breaker.internal;

import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.TransitionCheckResult;
import io.github.resilience4j.circuitbreaker.ResultRecordedAsFailureException;
import io.github.resilience4j.core.functions.Either;
import io.github.resilienceomni.breaker.OmniCircuitBreaker;
import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.failure.FailureScope;
import io.github.resilienceomni.health.BreakerStatus;
import io.github.resilienceomni.health.Layer;
import io.github.resilienceomni.health.OmniEvent;
import io.github.resilienceomni.health.Phase;
import io.github.resilienceomni.health.Subscription;
import io.github.resilienceomni.internal.context.Admission;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.context.Outcomes;
import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.provider.Profile;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Resilience4j's interface over a {@link ProviderGate}. It runs the user's predicates and the
 * classifier, outside the machine's lock. It extends the gate to spare a call one indirection.
 */
public final class ProviderBreaker extends ProviderGate implements OmniCircuitBreaker {
  private final Map<String, String> tags;
  private final ManualMoves moves;

  public ProviderBreaker(
      String name,
      @Nullable CircuitBreakerConfig ownConfig,
      @Nullable Profile profile,
      Map<String, String> tags,
      @Nullable Context context) {
    super(name, new Policy(ownConfig, profile, context));
    this.tags = Require.present("tags", tags);
    this.moves = new ManualMoves(machine);
  }

  @Override
  public boolean tryAcquirePermission() {
    return tryAcquire(Admission.ANONYMOUS) || admitsAnyway();
  }

  private boolean admitsAnyway() {
    if (!hasProfile()) {
      return false;
    }
    context().reportRejection(name, Layer.PROVIDER);
    return context().isObserveOnly();
  }

  @Override
  public void acquirePermission() {
    if (!tryAcquirePermission()) {
      throw CallNotPermittedException.createCallNotPermittedException(this);
    }
  }

  @Override
  public void releasePermission() {
    machine.release(Admission.ANONYMOUS);
  }

  @Override
  public void onSuccess(long duration, TimeUnit unit) {
    recordSuccess(Admission.ANONYMOUS, unit.toNanos(duration));
  }

  @Override
  public void onResult(long duration, TimeUnit unit, @Nullable Object result) {
    Policy policy = machine.policy();
    if (policy.hasResultRules
        || (policy.profile != null && policy.context.outcomes().mayBeFailure(result))) {
      judgeResult(unit.toNanos(duration), result);
    } else {
      onSuccess(duration, unit);
    }
  }

  private void judgeResult(long nanos, @Nullable Object result) {
    Failure failure =
        hasProfile() ? context().outcomes().ofResult(name, result, context().time().now()) : null;
    if (failure != null) {
      recordClassified(failure, result, nanos);
    } else if (result != null
        && getCircuitBreakerConfig().getRecordResultPredicate().test(result)) {
      recordByConfig(() -> new ResultRecordedAsFailureException(name, result), nanos);
      return;
    } else {
      recordSuccess(Admission.ANONYMOUS, nanos);
    }
    if (result != null) {
      applyTransitionRule(Either.left(result));
    }
  }

  @Override
  public void onError(long duration, TimeUnit unit, Throwable thrown) {
    Throwable error = Outcomes.unwrap(thrown);
    long nanos = unit.toNanos(duration);
    if (getCircuitBreakerConfig().getIgnoreExceptionPredicate().test(error)) {
      machine.release(dated(nanos));
      if (isHeard()) {
        events.error(name, nanos, shown(error), true);
      }
      return;
    }
    Failure failure =
        hasProfile() ? context().outcomes().ofError(name, error, context().time().now()) : null;
    if (failure != null && failure.kind() != FailureKind.UNKNOWN) {
      recordClassified(failure, error, nanos);
    } else if (getCircuitBreakerConfig().getRecordExceptionPredicate().test(error)) {
      recordByConfig(() -> error, nanos);
    } else {
      recordSuccess(Admission.ANONYMOUS, nanos);
    }
    applyTransitionRule(Either.right(error));
  }

  private void recordClassified(Failure failure, @Nullable Object outcome, long nanos) {
    if (failure.scope() == FailureScope.PROVIDER || failure.scope() == FailureScope.NONE) {
      context().reportFailure(name, failure);
    }
    recordFailure(failure, outcome, null, dated(nanos), nanos);
  }

  private void recordByConfig(Supplier<Throwable> error, long nanos) {
    if (isHeard()) {
      events.error(name, nanos, shown(error.get()), false);
    }
    recordFault(null, null, Admission.ANONYMOUS, nanos);
  }

  private long dated(long nanos) {
    return Admission.dated(Admission.ANONYMOUS, nanos, context().time().now());
  }

  private Throwable shown(Throwable error) {
    return hasProfile()
        ? Outcomes.redact(Failure.of(FailureKind.UNKNOWN, FailureScope.NONE), error)
        : error;
  }

  private void applyTransitionRule(Either<Object, Throwable> outcome) {
    TransitionCheckResult verdict =
        getCircuitBreakerConfig().getTransitionOnResult().apply(outcome);
    if (verdict.isTransitionToOpen()) {
      moves.openIfClosed(verdict.getWaitDuration(), verdict.getWaitUntil());
    }
  }

  @Override
  public void reset() {
    moves.reset();
  }

  @Override
  public void transitionToClosedState() {
    moves.transitionTo(State.CLOSED);
  }

  @Override
  public void transitionToOpenState() {
    moves.transitionTo(State.OPEN);
  }

  @Override
  public void transitionToOpenStateFor(Duration waitDuration) {
    moves.openFor(Require.present("waitDuration", waitDuration));
  }

  @Override
  public void transitionToOpenStateUntil(Instant waitUntil) {
    moves.openUntil(Require.present("waitUntil", waitUntil));
  }

  @Override
  public void transitionToHalfOpenState() {
    moves.transitionTo(State.HALF_OPEN);
  }

  @Override
  public void transitionToDisabledState() {
    moves.transitionTo(State.DISABLED);
  }

  @Override
  public void transitionToMetricsOnlyState() {
    moves.transitionTo(State.METRICS_ONLY);
  }

  @Override
  public void transitionToForcedOpenState() {
    moves.transitionTo(State.FORCED_OPEN);
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public State getState() {
    return machine.stage().state;
  }

  @Override
  public Phase getPhase() {
    return machine.phase();
  }

  @Override
  public BreakerStatus getStatus() {
    return machine.status();
  }

  @Override
  public Optional<Profile> getProfile() {
    return Optional.ofNullable(machine.policy().profile);
  }

  @Override
  public Subscription onPhaseChange(Consumer<? super OmniEvent.PhaseChanged> listener) {
    return phaseListeners.add(listener)::run;
  }

  @Override
  public CircuitBreakerConfig getCircuitBreakerConfig() {
    return machine.policy().config;
  }

  @Override
  public Metrics getMetrics() {
    return new LiveMetrics(machine, machine.stage().window);
  }

  @Override
  public Map<String, String> getTags() {
    return tags;
  }

  @Override
  public EventPublisher getEventPublisher() {
    return events;
  }

  @Override
  public long getCurrentTimestamp() {
    Policy policy = machine.policy();
    if (policy.hasOwnTimestamps) {
      return policy.config.getCurrentTimestampFunction().apply(policy.config.getClock());
    }
    // With a profile the duration dates the call, so it must come from the same clock.
    return policy.profile != null ? policy.context.time().nanos() : System.nanoTime();
  }

  @Override
  public TimeUnit getTimestampUnit() {
    return getCircuitBreakerConfig().getTimestampUnit();
  }

  @Override
  public String toString() {
    return "CircuitBreaker '" + name + "'";
  }
}
