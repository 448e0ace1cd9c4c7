package io.github.resilienceomni.breaker.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.event.CircuitBreakerOnResetEvent;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The moves that an operator or the config asks for. */
final class ManualMoves {
  private final StateMachine machine;

  ManualMoves(StateMachine machine) {
    this.machine = machine;
  }

  void transitionTo(State state) {
    machine.operate(() -> machine.enter(state));
  }

  void openFor(Duration wait) {
    machine.operate(
        () ->
            machine.enter(Stages.openFor(machine.stage(), wait, machine.policy(), machine.now())));
  }

  void openUntil(Instant until) {
    machine.operate(
        () ->
            machine.enter(
                Stages.openUntil(machine.stage(), until, machine.policy(), machine.now())));
  }

  /** Opens on the word of the config's {@code transitionOnResult}, which binds only when closed. */
  void openIfClosed(@Nullable Duration wait, @Nullable Instant until) {
    machine.change(
        () -> {
          if (machine.stage().state != State.CLOSED) {
            return;
          }
          if (wait != null) {
            machine.enter(Stages.openFor(machine.stage(), wait, machine.policy(), machine.now()));
          } else if (until != null) {
            machine.enter(
                Stages.openUntil(machine.stage(), until, machine.policy(), machine.now()));
          } else {
            machine.trip(null, false);
          }
        });
  }

  void reset() {
    machine.operate(
        () -> {
          machine.enter(State.CLOSED);
          machine.announcer.stock(new CircuitBreakerOnResetEvent(machine.name));
        });
  }
}
