package io.github.resilienceomni.breaker.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.StateTransition;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig.SlidingWindowType;
import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.health.BreakerStatus;
import io.github.resilienceomni.health.OmniEvent;
import io.github.resilienceomni.health.Phase;
import io.github.resilienceomni.internal.context.StockEvents;
import io.github.resilienceomni.internal.context.WindowCounts;
import io.github.resilienceomni.internal.util.Millis;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A breaker's current stage, and the lock under which it changes. {@link Recorder}, {@link
 * ManualMoves}, {@link Timers} and {@link Follower} decide the moves.
 *
 * <p>Every change happens between {@link #begin} and {@link #end}, under one lock. Three things
 * need no lock: admitting a call while closed, rejecting one while open, and a success that {@link
 * SuccessCredit} pays for. Events are queued during a change and published after the unlock.
 */
final class StateMachine {
  final String name;
  final Announcer announcer;
  final Stage initialStage;

  /** Hears of every change; set under the lock. */
  volatile @Nullable Scribe scribe;

  private final SuccessCredit credit = new SuccessCredit();
  private final ReentrantLock lock = new ReentrantLock();

  private volatile Policy policy;
  private volatile Stage stage;
  private volatile long creditUntil;

  /** Read without the lock: it only ever turns false, and a stale value costs one slow success. */
  private boolean timeBased;

  private long now;
  private boolean byOperator;

  StateMachine(
      String name,
      Policy policy,
      StockEvents stockEvents,
      Consumer<OmniEvent.PhaseChanged> phaseEvents) {
    this.name = name;
    this.policy = policy;
    this.timeBased = policy.config.getSlidingWindowType() == SlidingWindowType.TIME_BASED;
    this.stage = Stages.initial(policy, policy.context.time().now());
    this.initialStage = stage;
    this.announcer = new Announcer(name, stage.phase(), stockEvents, phaseEvents);
    change(() -> Timers.start(this, stage));
  }

  Policy policy() {
    return policy;
  }

  Stage stage() {
    return stage;
  }

  /** When the change under way began. */
  long now() {
    return now;
  }

  void setPolicy(UnaryOperator<Policy> update) {
    change(
        () -> {
          boolean hadConfig = policy.hasOwnConfig;
          policy = update.apply(policy);
          if (hadConfig && !policy.hasOwnConfig) {
            forgetConfig();
          }
        });
  }

  /** Drops the config's window, counts and initial state. A trip or an operator's move stands. */
  private void forgetConfig() {
    timeBased = false;
    if (stage.state == State.CLOSED || stage == initialStage) {
      enter(State.CLOSED);
    }
  }

  /** Takes a permit that the caller dates at the given time. */
  boolean tryAcquire(long admittedAt) {
    Stage seen = stage;
    if (seen.admitsAll) {
      return true;
    }
    if (seen.state != State.HALF_OPEN && policy.context.time().now() < seen.blockedUntil) {
      seen.window.notPermitted.increment();
      return false;
    }
    return read(() -> admit(admittedAt));
  }

  private boolean admit(long admittedAt) {
    if (stage.state == State.OPEN && !policy.context.time().instant().isBefore(stage.probeAt)) {
      enter(State.HALF_OPEN);
    }
    boolean admitted =
        stage.admitsAll
            || (stage.state == State.HALF_OPEN
                && stage.tryLease(Math.min(now, admittedAt), now, policy.probes()));
    if (!admitted) {
      stage.window.notPermitted.increment();
    }
    return admitted;
  }

  void release(long admittedAt) {
    if (stage.state != State.HALF_OPEN) {
      return;
    }
    change(
        () -> {
          Stage probing = stage;
          if (probing.state == State.HALF_OPEN
              && (policy.profile == null || admittedAt >= probing.leaseholderFrom)) {
            probing.freeProbes = policy.profile == null ? probing.freeProbes + 1 : 1;
            policy.context.relieve();
          }
        });
  }

  /** Records a quick success if that needs no lock. */
  boolean trySpendCredit() {
    return (!timeBased || policy.context.time().now() < creditUntil) && credit.trySpend();
  }

  /** A change that an operator asked for. */
  void operate(Runnable move) {
    change(
        () -> {
          byOperator = true;
          move.run();
        });
  }

  /**
   * Opens it for the next reset timeout.
   *
   * @param byCount whether no rate or rule of the user's config is behind it
   */
  void trip(@Nullable Failure cause, boolean byCount) {
    FailureKind kind = cause == null ? null : cause.kind();
    boolean isGuess = byCount && kind != null && !policy.hasOwnThreshold(kind);
    Stage open = Stages.tripped(stage, kind, policy, now);
    open.guessFrom = isGuess ? now : Millis.NEVER;
    enter(open);
  }

  void enter(State state) {
    enter(Stages.next(stage, state, policy, now));
  }

  void enter(Stage next) {
    Stage previous = stage;
    // Throws for a move that Resilience4j forbids.
    StateTransition.transitionBetween(name, previous.state, next.state);
    Timers.cancel(previous);
    stage = next;
    Timers.start(this, next);
    if (!previous.admitsAll) {
      policy.context.relieve();
    }
    announcer.transition(previous.state, next.state);
  }

  Phase phase() {
    Phase seen = stage.phase();
    // Time alone can end DEGRADED.
    return seen == Phase.DEGRADED ? read(() -> stage.phase()) : seen;
  }

  BreakerStatus status() {
    return read(() -> stage.status(name, policy, now));
  }

  WindowCounts counts(CallWindow window) {
    return read(
        () -> {
          window.moveTo(now);
          return window.counts();
        });
  }

  void change(Runnable action) {
    read(
        () -> {
          action.run();
          return true;
        });
  }

  private <T> T read(Supplier<T> action) {
    begin();
    try {
      return action.get();
    } finally {
      end();
    }
  }

  /** Takes the lock. The caller must call {@link #end} in a finally block. */
  void begin() {
    lock.lock();
    boolean begun = false;
    try {
      catchUp();
      begun = true;
    } finally {
      if (!begun) {
        end();
      }
    }
  }

  private void catchUp() {
    Stage current = stage;
    int successes = credit.collect();
    if (successes > 0) {
      current.window.addSuccesses(successes);
      current.symptoms.addSuccesses(successes, policy);
    }
    now = policy.context.time().now();
    current.window.moveTo(now);
    if (current.state == State.CLOSED) {
      current.symptoms.age(now, policy);
      announcer.phase(stage, policy, now);
    }
  }

  void end() {
    List<Runnable> events;
    try {
      announcer.phase(stage, policy, now);
      Scribe reporter = scribe;
      if (reporter != null) {
        reporter.report(stage, byOperator, policy, now);
      }
      if (timeBased) {
        creditUntil = TimeWindow.endOfSecond(now);
      }
      credit.grant(SuccessCredit.harmless(stage, policy, reporter != null));
    } finally {
      byOperator = false;
      events = announcer.take();
      lock.unlock();
    }
    if (events != null) {
      events.forEach(Runnable::run);
    }
  }
}
