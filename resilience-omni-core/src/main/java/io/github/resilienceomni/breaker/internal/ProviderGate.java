package io.github.resilienceomni.breaker.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.health.OmniEvent;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.context.Outcomes;
import io.github.resilienceomni.internal.context.StockEvents;
import io.github.resilienceomni.internal.util.Listeners;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.internal.util.Require;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A breaker as guards, the registry and the store see it. Unlike Resilience4j's interface, a guard
 * brings a dated permit, a classified failure and the connection's name.
 */
public abstract class ProviderGate {
  final String name;
  final StockEvents events = new StockEvents();
  final Listeners<Consumer<? super OmniEvent.PhaseChanged>> phaseListeners = new Listeners<>();
  final StateMachine machine;
  private final Recorder recorder;
  private final Follower follower;
  private volatile boolean retired;

  ProviderGate(String name, Policy policy) {
    this.name = Require.notBlank("name", name);
    this.machine = new StateMachine(name, policy, events, this::publish);
    this.recorder = new Recorder(machine);
    this.follower = new Follower(machine);
  }

  private void publish(OmniEvent.PhaseChanged event) {
    phaseListeners.tell(listener -> listener.accept(event));
    if (!retired) {
      context().publish(event);
    }
  }

  Context context() {
    return machine.policy().context;
  }

  boolean hasProfile() {
    return machine.policy().profile != null;
  }

  /** Makes this a provider's breaker, with the profile declared now. */
  void serve(Context context, CircuitBreakerConfig registryDefault) {
    Policy seen = machine.policy();
    if (seen.context != context
        || !context.fleet().profile(name).equals(seen.profile)
        || seen.follows(registryDefault)) {
      machine.setPolicy(
          policy -> policy.serving(context.fleet().profile(name), context, registryDefault));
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
    return now < stage.guessFrom && stage.nextAdmission(now) != Millis.PAST;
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
    if (nanos > machine.policy().slowNanos || !machine.trySpendCredit()) {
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
      recordFault(failure, connection, admittedAt, nanos);
    } else {
      machine.release(admittedAt);
    }
  }

  void recordFault(
      @Nullable Failure failure, @Nullable String connection, long admittedAt, long nanos) {
    recorder.record(CallWindow.FAILED | slowFlag(nanos), failure, connection, admittedAt, nanos);
  }

  private int slowFlag(long nanos) {
    return nanos > machine.policy().slowNanos ? CallWindow.SLOW : 0;
  }

  boolean isHeard() {
    return events.hasConsumers() && machine.stage().state.allowPublish;
  }
}
