package io.github.resilienceomni.cooldown.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilienceomni.cooldown.ConnectionCooldownRegistry;
import io.github.resilienceomni.health.Hold;
import io.github.resilienceomni.health.Layer;
import io.github.resilienceomni.internal.hold.HoldGate;
import io.github.resilienceomni.internal.hold.HoldLayer;
import io.github.resilienceomni.internal.hold.HoldTable;
import java.time.Duration;
import java.util.Optional;

/** The holds that name no model. */
public final class Cooldowns extends HoldLayer implements ConnectionCooldownRegistry {
  public Cooldowns(HoldTable table) {
    super(table, Layer.CONNECTION);
  }

  @Override
  public CircuitBreaker cooldown(String provider, String connection) {
    return asBreaker(HoldGate.cooldown(table, provider, connection));
  }

  @Override
  public Optional<Hold> find(String provider, String connection) {
    return findNow(HoldGate.cooldown(table, provider, connection));
  }

  @Override
  public void hold(String provider, String connection, Duration duration, String reason) {
    holdNow(HoldGate.cooldown(table, provider, connection), duration, reason);
  }

  @Override
  public void release(String provider, String connection) {
    releaseNow(HoldGate.cooldown(table, provider, connection));
  }
}
