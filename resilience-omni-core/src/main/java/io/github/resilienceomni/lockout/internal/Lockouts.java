package io.github.resilienceomni.lockout.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilienceomni.health.Hold;
import io.github.resilienceomni.health.Layer;
import io.github.resilienceomni.internal.hold.HoldGate;
import io.github.resilienceomni.internal.hold.HoldLayer;
import io.github.resilienceomni.internal.hold.HoldTable;
import io.github.resilienceomni.lockout.ModelLockoutRegistry;
import io.github.resilienceomni.provider.Target;
import java.time.Duration;
import java.util.Optional;

/** The holds that name a model. */
public final class Lockouts extends HoldLayer implements ModelLockoutRegistry {
  public Lockouts(HoldTable table) {
    super(table, Layer.MODEL);
  }

  @Override
  public CircuitBreaker lockout(Target target) {
    return asBreaker(HoldGate.lockout(table, target));
  }

  @Override
  public Optional<Hold> find(Target target) {
    return findNow(HoldGate.lockout(table, target));
  }

  @Override
  public void hold(Target target, Duration duration, String reason) {
    holdNow(HoldGate.lockout(table, target), duration, reason);
  }

  @Override
  public void release(Target target) {
    releaseNow(HoldGate.lockout(table, target));
  }
}
