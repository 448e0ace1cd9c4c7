package io.github.resilienceomni.guard.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilienceomni.breaker.internal.ProviderBreaker;
import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.hold.Audiences;
import io.github.resilienceomni.internal.hold.GateBreaker;
import io.github.resilienceomni.internal.util.Millis;

/** A guard as a Resilience4j breaker. */
final class GuardBreaker extends GateBreaker {
  private final Guard guard;

  GuardBreaker(Guard guard, Context context, Audiences audiences) {
    super(guard, guard.lockout(), guard.target(), context, audiences);
    this.guard = guard;
  }

  Guard guard() {
    return guard;
  }

  @Override
  protected boolean reports(Failure failure) {
    return true;
  }

  @Override
  protected boolean records(Failure failure) {
    return !failure.kind().isNeutral();
  }

  @Override
  protected void clear() {
    guard.lockout().byHand().release();
    guard.cooldown().byHand().release();
    guard.breaker().transitionToClosedState();
  }

  @Override
  protected boolean isHeld(long now) {
    ProviderBreaker breaker = guard.breaker();
    return guard.heldUntil(now) != Millis.PAST
        || (breaker.getState() == State.OPEN && breaker.blockedUntil(now) != Millis.PAST);
  }
}
