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
import io.github.resilienceomni.internal.context.StockEvents;
import io.github.resilienceomni.internal.util.Listeners;
import io.github.resilienceomni.internal.util.Millis;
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
 * Resilience4j's interface over the {@link StateMachine}. It runs the user's predicates and the
 * classifier, outside the machine's lock, and has a second door for guards, which know more.
 */
public final class ProviderBreaker implements OmniCircuitBreaker {
  private final String name;
  private final Map<String, String> tags;
  private final CircuitBreakerConfig config;
  private final long slowNanos;
  private final boolean hasOwnTimestamps;
  private final boolean hasResultRules;
  private final StockEvents events = new StockEvents();
  private final Listeners<Consumer<? super OmniEvent.PhaseChanged>> phaseListeners =
      new Listeners<>();
  private final StateMachine machine;
  private final Recorder recorder;
  private final ManualMoves moves;
  private final Follower follower;
  private volatile boolean retired;

  public ProviderBreaker(
      String name,
      @Nullable CircuitBreakerConfig ownConfig,
      @Nullable Profile profile,
      Map<String, String> tags,
      @Nullable Context context) {
    CircuitBreakerConfig stock = Policy.STOCK_DEFAULTS;
    this.name = Require.notBlank("name", name);
    this.tags = Require.present("tags", tags);
    this.config = ownConfig == null ? stock : ownConfig;
    this.slowNanos = TimeUnit.NANOSECONDS.convert(config.getSlowCallDurationThreshold());
    this.hasOwnTimestamps =
        !config.getCurrentTimestampFunction().equals(stock.getCurrentTimestampFunction());
    this.hasResultRules =
        !config.getRecordResultPredicate().equals(stock.getRecordResultPredicate())
            || !config.getTransitionOnResult().equals(stock.getTransitionOnResult());
    Context surroundings = context == null ? Context.standalone(config.getClock()) : context;
    this.machine =
        new StateMachine(name, new Policy(ownConfig, profile, surroundings), events, this::publish);
    this.recorder = new Recorder(machine);
    this.moves = new ManualMoves(machine);
    this.follower = new Follower(machine);
  }

  private void publish(OmniEvent.PhaseChanged event) {
    phaseListeners.tell(listener -> listener.accept(event));
    if (!retired) {
      context().publish(event);
    }
  }

  private Context context() {
    return machine.policy().context;
  }

  private boolean hasProfile() {
    return machine.policy().profile != null;
  }

  /** Makes this a provider's breaker, with the profile declared now. Its state stays. */
  void serve(Context context) {
    Policy seen = machine.policy();
    if (seen.context != context || !context.fleet().profile(name).equals(seen.profile)) {
      machine.setPolicy(policy -> policy.with(context.fleet().profile(name), context));
    }
  }

  /** Only providers' breakers are stored. */
  void follow(@Nullable BreakerJournal journal) {
    follower.follow(hasProfile() && !retired ? journal : null);
  }

  /**
   * Runs the action under the breaker's lock, so that it is atomic with the breaker's own moves.
   */
  public void adopt(Consumer<Adoption> action) {
    follower.adopt(action);
  }

  void setRetired(boolean retired) {
    this.retired = retired;
    if (retired) {
      follower.follow(null);
    }
    context().relieve();
  }

  /** Whether it has left its registry, so that guards must look their provider up again. */
  public boolean isRetired() {
    return retired;
  }

  /** Whether it admits every call and is not DEGRADED. */
  public boolean isClear() {
    Stage stage = machine.stage();
    return stage.admitsAll && !stage.symptoms.isDegraded();
  }

  /** Whether anything looks at how long a successful call took. */
  public boolean needsDurations() {
    return events.hasConsumers() || machine.policy().hasOwnConfig;
  }

  public boolean isDegraded(long now) {
    Stage stage = machine.stage();
    return stage.state == State.CLOSED && stage.symptoms.isDegradedAt(now);
  }

  /** When a call will next be admitted, or {@link Millis#PAST} for now. */
  public long blockedUntil(long now) {
    return machine.stage().nextAdmission(now);
  }

  /** Whether it rejects calls on more than our own guess. */
  public boolean isFirm(long now) {
    Stage stage = machine.stage();
    return stage.guessFrom == Millis.NEVER && stage.nextAdmission(now) != Millis.PAST;
  }

  public void disprove(long startedAt) {
    recorder.disprove(startedAt);
  }

  /** Takes a permit, whatever observe-only mode says. */
  public boolean tryAcquire(long admittedAt) {
    if (machine.tryAcquire(admittedAt)) {
      return true;
    }
    if (isHeard()) {
      events.notPermitted(name);
    }
    return false;
  }

  public void release(long admittedAt) {
    machine.release(admittedAt);
  }

  public void recordSuccess(long admittedAt, long nanos) {
    if (isHeard()) {
      events.success(name, nanos);
    }
    if (nanos > slowNanos || !machine.trySpendCredit()) {
      recorder.record(slowFlag(nanos), null, null, admittedAt, nanos);
    }
  }

  /** Counts a failure if it is the provider's, and otherwise frees its probe. */
  public void recordFailure(
      Failure failure,
      @Nullable Object outcome,
      @Nullable String connection,
      long admittedAt,
      long nanos) {
    boolean counts = machine.policy().counts(failure);
    if (isHeard()) {
      events.error(name, nanos, Outcomes.redact(failure, outcome), !counts);
    }
    if (counts) {
      recorder.record(CallWindow.FAILED | slowFlag(nanos), failure, connection, admittedAt, nanos);
    } else {
      machine.release(admittedAt);
    }
  }

  private int slowFlag(long nanos) {
    return nanos > slowNanos ? CallWindow.SLOW : 0;
  }

  private boolean isHeard() {
    return events.hasConsumers() && getState().allowPublish;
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
    if (hasResultRules || (hasProfile() && context().outcomes().mayBeFailure(result))) {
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
    } else if (result != null && config.getRecordResultPredicate().test(result)) {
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
    if (config.getIgnoreExceptionPredicate().test(error)) {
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
    } else if (config.getRecordExceptionPredicate().test(error)) {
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
    recorder.record(CallWindow.FAILED | slowFlag(nanos), null, null, Admission.ANONYMOUS, nanos);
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
    TransitionCheckResult verdict = config.getTransitionOnResult().apply(outcome);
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
    return config;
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
    if (hasOwnTimestamps) {
      return config.getCurrentTimestampFunction().apply(config.getClock());
    }
    // With a profile the duration dates the call, so it must come from the same clock.
    return hasProfile() ? context().time().nanos() : System.nanoTime();
  }

  @Override
  public TimeUnit getTimestampUnit() {
    return config.getTimestampUnit();
  }

  @Override
  public String toString() {
    return "CircuitBreaker '" + name + "'";
  }
}
