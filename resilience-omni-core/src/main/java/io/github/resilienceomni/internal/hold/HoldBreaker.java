package io.github.resilienceomni.internal.hold;

import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureScope;
import io.github.resilienceomni.health.Layer;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.util.Millis;

/** One cooldown or one lockout as a Resilience4j breaker. */
final class HoldBreaker extends GateBreaker {
  private final HoldGate gate;

  HoldBreaker(HoldGate gate, Context context, Audiences audiences) {
    super(gate, gate, gate.identity(), context, audiences);
    this.gate = gate;
  }

  @Override
  protected boolean reports(Failure failure) {
    return failure.scope()
        == (gate.layer() == Layer.MODEL ? FailureScope.MODEL : FailureScope.CONNECTION);
  }

  @Override
  protected boolean records(Failure failure) {
    return gate.takes(failure);
  }

  @Override
  protected void clear() {
    gate.byHand().release();
  }

  @Override
  protected boolean isHeld(long now) {
    return gate.heldUntil(now) != Millis.PAST;
  }
}
