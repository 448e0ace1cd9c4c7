package io.github.resilienceomni.internal.hold;

import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.health.OmniEvent.HoldEnded.Cause;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.internal.util.Require;
import java.time.Duration;

/** What a user can do to the holds of one connection or target. Made for one operation. */
public final class ManualHolds {
  private static final int MAX_REASON_LENGTH = 500;

  private final HoldTable table;
  private final HoldKeys keys;

  ManualHolds(HoldTable table, HoldKeys keys) {
    this.table = table;
    this.keys = keys;
  }

  /** Places a manual hold, unless one that ends later is there. */
  public void hold(Duration duration, String reason) {
    long length = Millis.of(Require.notNegative("duration", duration));
    String why = Require.name("reason", reason);
    Require.between("reason's length", why.length(), 1, MAX_REASON_LENGTH);

    long now = table.context().time().now();
    long until = Millis.plus(now, length);
    table.sweepIfOverdue(now);
    table.update(
        keys.manual(),
        now,
        Cause.EXPIRED,
        state ->
            until > Math.max(now, state.until())
                ? state.held(FailureKind.UNKNOWN, why, until, until, 0, now, 0).firmUntil(until)
                : state);
  }

  /** Ends every hold that applies, the quota group's too, and forgets their levels. */
  public void release() {
    keys.all().forEach(table::release);
  }

  /**
   * Lifts an AUTH hold, and leaves a mark so that calls made with the old secret set no new one.
   *
   * @param keepsLevel for a refreshed token, which a closed account refuses like the last
   */
  public void secretReplaced(boolean keepsLevel) {
    long now = table.context().time().now();
    long memory = Millis.of(table.context().fleet().profile(keys.own().provider()).quietPeriod());
    table.update(
        keys.own(),
        now,
        Cause.SECRET_REPLACED,
        state -> {
          boolean auth = state.kind() == FailureKind.AUTH;
          int level = auth && keepsLevel ? state.level() : 0;
          return auth || !state.isInForce(now)
              ? HoldState.NONE.held(FailureKind.AUTH, "", now, now, level, now, memory).asEnded()
              : state;
        });
  }
}
