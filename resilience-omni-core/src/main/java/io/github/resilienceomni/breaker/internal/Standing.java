package io.github.resilienceomni.breaker.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilienceomni.failure.Failure;
import org.jspecify.annotations.Nullable;

/**
 * What of a stage means something on another node, or after a restart. Times are epoch
 * milliseconds.
 *
 * @param state never HALF_OPEN: a probe is one node's business, so that counts as OPEN and due
 * @param until when a probe may start, if OPEN
 * @param trips how often in a row the breaker has opened
 * @param guessFrom from when it is only a guess; never, unless a profile's count opened it
 */
public record Standing(
    State state, long since, long until, int trips, long guessFrom, @Nullable Failure lastFailure) {

  /** Whether only an operator can end it. */
  public boolean isManual() {
    return isManual(state);
  }

  /** Until then it stands for more than a guess. */
  public Standing firmUntil(long time) {
    return new Standing(state, since, until, trips, Math.max(guessFrom, time), lastFailure);
  }

  static boolean isManual(State state) {
    return state == State.FORCED_OPEN || state == State.DISABLED || state == State.METRICS_ONLY;
  }

  static Standing of(Stage stage) {
    boolean open = stage.state == State.OPEN;
    return new Standing(
        stage.state == State.HALF_OPEN ? State.OPEN : stage.state,
        stage.since,
        open ? stage.blockedUntil : stage.since,
        stage.trips,
        stage.guessFrom,
        stage.symptoms.lastFailure());
  }
}
