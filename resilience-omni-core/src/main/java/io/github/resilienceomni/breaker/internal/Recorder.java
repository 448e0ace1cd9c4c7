package io.github.resilienceomni.breaker.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.event.CircuitBreakerOnFailureRateExceededEvent;
import io.github.resilience4j.circuitbreaker.event.CircuitBreakerOnSlowCallRateExceededEvent;
import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.internal.context.Admission;
import io.github.resilienceomni.internal.util.Millis;
import org.jspecify.annotations.Nullable;

/** What the outcome of a call does to a breaker. */
final class Recorder {
  private final StateMachine machine;

  Recorder(StateMachine machine) {
    this.machine = machine;
  }

  /**
   * Records a call.
   *
   * @param outcome the flags of {@link CallWindow}
   * @param failure its classification, if there is one
   * @param connection the connection that made it, if that is known
   */
  void record(
      int outcome,
      @Nullable Failure failure,
      @Nullable String connection,
      long admittedAt,
      long nanos) {
    machine.begin();
    try {
      switch (machine.stage().state) {
        case CLOSED -> recordWhileClosed(outcome, failure, connection);
        case HALF_OPEN ->
            recordProbe(outcome, failure, Admission.dated(admittedAt, nanos, machine.now()));
        case OPEN ->
            recordWhileOpen(
                outcome, failure, connection, Admission.dated(admittedAt, nanos, machine.now()));
        case METRICS_ONLY -> {
          machine.stage().window.add(outcome);
          reportExceededRates();
        }
        case DISABLED, FORCED_OPEN -> {}
      }
    } finally {
      machine.end();
    }
  }

  private void recordWhileClosed(
      int outcome, @Nullable Failure failure, @Nullable String connection) {
    Stage closed = machine.stage();
    boolean failed = (outcome & CallWindow.FAILED) != 0;
    closed.window.add(outcome);
    boolean countReached = false;
    if (failed) {
      countReached = closed.symptoms.addFault(failure, connection, machine.now(), machine.policy());
    } else {
      closed.symptoms.addSuccesses(1, machine.policy());
    }
    boolean ratesExceeded = reportExceededRates();
    if (ratesExceeded || countReached) {
      machine.trip(failure, !ratesExceeded);
    } else {
      closed.symptoms.review(failed, machine.now(), machine.policy());
    }
  }

  /** A call that passed a guess may meet a failure for which the user has set a rule. */
  private void recordWhileOpen(
      int outcome, @Nullable Failure failure, @Nullable String connection, long admittedAt) {
    Stage open = machine.stage();
    open.window.add(outcome);
    if (failure != null
        && open.guessFrom < admittedAt
        && machine.policy().hasOwnThreshold(failure.kind())
        && open.symptoms.addFault(failure, connection, machine.now(), machine.policy())) {
      machine.trip(failure, false);
    }
  }

  private void recordProbe(int outcome, @Nullable Failure failure, long admittedAt) {
    Stage probing = machine.stage();
    if (machine.policy().profile == null) {
      probing.window.add(outcome);
      if (machine.policy().exceedsRates(probing.window)) {
        machine.trip(null, false);
      } else if (probing.window.callsMissing() == 0) {
        machine.enter(State.CLOSED);
      }
    } else if (admittedAt >= probing.probesFrom) {
      if ((outcome & CallWindow.FAILED) == 0) {
        machine.enter(State.CLOSED);
      } else if (!probing.isOverdue(admittedAt, machine.now())) {
        probing.window.add(outcome);
        probing.symptoms.note(failure, machine.now());
        machine.trip(failure, probing.guessFrom != Millis.NEVER);
      }
    }
  }

  /** Closes it if it opened on a guess before a call began that has now succeeded. */
  void disprove(long startedAt) {
    if (machine.stage().guessFrom < startedAt) {
      machine.change(
          () -> {
            if (machine.stage().guessFrom < startedAt) {
              machine.enter(State.CLOSED);
            }
          });
    }
  }

  private boolean reportExceededRates() {
    CallWindow window = machine.stage().window;
    int exceeded =
        (machine.policy().failsTooOften(window) ? CallWindow.FAILED : 0)
            | (machine.policy().isSlowTooOften(window) ? CallWindow.SLOW : 0);
    int news = exceeded & ~machine.stage().reportedRates;
    machine.stage().reportedRates |= exceeded;
    if ((news & CallWindow.FAILED) != 0) {
      machine.announcer.stock(
          new CircuitBreakerOnFailureRateExceededEvent(
              machine.name, window.rate(CallWindow.FAILED)));
    }
    if ((news & CallWindow.SLOW) != 0) {
      machine.announcer.stock(
          new CircuitBreakerOnSlowCallRateExceededEvent(
              machine.name, window.rate(CallWindow.SLOW)));
    }
    return exceeded != 0;
  }
}
