package io.github.resilienceomni.internal.hold;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilienceomni.health.Hold;
import io.github.resilienceomni.health.Layer;
import io.github.resilienceomni.internal.context.Spellings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What the registries of cooldowns and of lockouts have in common. */
public abstract class HoldLayer {
  protected final HoldTable table;
  private final Layer layer;
  private final Audiences audiences = new Audiences();

  protected HoldLayer(HoldTable table, Layer layer) {
    this.table = table;
    this.layer = layer;
  }

  protected final CircuitBreaker asBreaker(HoldGate gate) {
    spellings().use(gate.connection());
    return new HoldBreaker(gate, table.context(), audiences);
  }

  protected final Optional<Hold> findNow(HoldGate gate) {
    checkUnlessOnRecord(gate);
    return gate.find(table.context().time().now());
  }

  protected final void holdNow(HoldGate gate, Duration duration, String reason) {
    spellings().check(gate.connection(), gate.model());
    gate.byHand().hold(duration, reason);
  }

  protected final void releaseNow(HoldGate gate) {
    checkUnlessOnRecord(gate);
    gate.byHand().release();
  }

  /** A hold that came from a store, or before the right name was known, must stay within reach. */
  private void checkUnlessOnRecord(HoldGate gate) {
    if (gate.isClear()) {
      spellings().check(gate.connection(), gate.model());
    }
  }

  private Spellings spellings() {
    return table.context().fleet().spellings();
  }

  public final List<Hold> holds() {
    return table.holds(layer);
  }

  public final int count() {
    return table.count(layer);
  }

  public final void releaseAll() {
    table.releaseAll(key -> key.layer() == layer);
  }
}
