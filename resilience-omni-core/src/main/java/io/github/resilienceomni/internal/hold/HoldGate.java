package io.github.resilienceomni.internal.hold;

import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.failure.FailureScope;
import io.github.resilienceomni.health.Hold;
import io.github.resilienceomni.health.Layer;
import io.github.resilienceomni.health.OmniEvent.HoldEnded.Cause;
import io.github.resilienceomni.internal.context.Admission;
import io.github.resilienceomni.internal.context.Fleet;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.provider.Target;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The cooldown of one connection, or the lockout of one model on it. It keeps no state of its own,
 * only what it last saw of the table, so any number may exist for the same thing.
 */
public final class HoldGate implements Gate {
  private final HoldTable table;
  private final Fleet.Connection connection;
  private final @Nullable String model;
  private volatile long clearAtVersion = -1;
  private @Nullable HoldKeys keys;

  /** A cooldown if the model is null. */
  public HoldGate(HoldTable table, Fleet.Connection connection, @Nullable String model) {
    this.table = table;
    this.connection = connection;
    this.model = model;
  }

  public static HoldGate cooldown(HoldTable table, String provider, String connection) {
    return new HoldGate(table, Fleet.Connection.of(provider, connection), null);
  }

  public static HoldGate lockout(HoldTable table, Target target) {
    return new HoldGate(
        table, Fleet.Connection.of(Require.present("target", target)), target.model());
  }

  private HoldKeys keys() {
    Fleet fleet = table.context().fleet();
    HoldKeys known = keys;
    if (known == null || known.groupChanges() != fleet.groupChanges()) {
      known = HoldKeys.of(fleet, connection, model);
      keys = known;
    }
    return known;
  }

  public Layer layer() {
    return model == null ? Layer.CONNECTION : Layer.MODEL;
  }

  public String provider() {
    return connection.provider();
  }

  Fleet.Connection connection() {
    return connection;
  }

  @Nullable String model() {
    return model;
  }

  /** Equal for gates on the same thing, whatever characters the names hold. */
  public Object identity() {
    return keys().own();
  }

  private Profile profile() {
    return table.context().fleet().profile(connection.provider());
  }

  @Override
  public boolean isClear() {
    return clearAtVersion == table.version() || findsNoRecord();
  }

  private boolean findsNoRecord() {
    long version = table.version();
    for (HoldKey key : keys().all()) {
      if (table.get(key) != null) {
        return false;
      }
    }
    if (version % 2 == 0) {
      clearAtVersion = version;
    }
    return true;
  }

  @Override
  public long blockedUntil(long now) {
    return latest(now, true);
  }

  /** Like {@link #blockedUntil}, but leaving out trials, which may end at any moment. */
  public long heldUntil(long now) {
    return latest(now, false);
  }

  private long latest(long now, boolean withTrials) {
    long until = Millis.PAST;
    if (clearAtVersion != table.version()) {
      for (HoldKey key : keys().all()) {
        HoldState state = table.get(key);
        if (state != null && (withTrials || now < state.admitAt())) {
          until = Math.max(until, state.blockedUntil(now));
        }
      }
    }
    return until;
  }

  @Override
  public boolean isOnTrial(long now) {
    return keys().all().stream()
        .map(table::get)
        .anyMatch(state -> state != null && now >= state.admitAt() && state.needsTrial(now));
  }

  @Override
  public @Nullable Layer tryAcquire(long now) {
    if (isClear()) {
      return null;
    }
    table.sweepIfOverdue(now);
    if (blockedUntil(now) != Millis.PAST) {
      return layer();
    }
    List<HoldKey> all = keys().all();
    for (int i = 0; i < all.size(); i++) {
      if (!tryPass(all.get(i), now)) {
        all.subList(0, i).forEach(key -> release(key, now));
        return layer();
      }
    }
    return null;
  }

  private boolean tryPass(HoldKey key, long now) {
    HoldState seen = table.get(key);
    if (seen == null || (seen.ended() && now < seen.forgetAt())) {
      return true;
    }
    long leaseLength = Millis.of(profile().resetTimeout());
    boolean[] passes = new boolean[1];
    table.update(
        key,
        now,
        Cause.EXPIRED,
        state -> {
          passes[0] = state.blockedUntil(now) == Millis.PAST;
          if (!passes[0]) {
            return state;
          }
          return state.needsTrial(now) ? state.leased(now, leaseLength) : state.asEnded();
        });
    return passes[0];
  }

  @Override
  public void release(long admittedAt) {
    if (!isClear()) {
      keys().all().forEach(key -> release(key, admittedAt));
    }
  }

  private void release(HoldKey key, long admittedAt) {
    HoldState seen = table.get(key);
    if (seen != null && seen.lease() != null) {
      table.update(
          key, table.context().time().now(), Cause.EXPIRED, state -> state.released(admittedAt));
    }
  }

  @Override
  public void onSuccess(long admittedAt, long nanos) {
    if (!isClear()) {
      long now = table.context().time().now();
      long startedAt = Admission.dated(admittedAt, nanos, now);
      lift(state -> state.isFresh(startedAt, now), now);
    }
  }

  /** Whether a hold that is more than our own guess blocks it. */
  public boolean isFirm(long now) {
    for (HoldKey key : keys().all()) {
      HoldState state = table.get(key);
      if (state != null && now < state.guessFrom() && state.blockedUntil(now) != Millis.PAST) {
        return true;
      }
    }
    return false;
  }

  public boolean hasAuthHoldFromBefore(long time) {
    HoldState state = table.get(keys().own());
    return state != null
        && !state.ended()
        && state.kind() == FailureKind.AUTH
        && state.guessFrom() < time;
  }

  /** Lifts the guesses that a call, which began at that time and succeeded, has proved wrong. */
  public void disprove(long startedAt, long now) {
    lift(state -> !state.ended() && state.guessFrom() < startedAt, now);
  }

  private void lift(Predicate<HoldState> isOver, long now) {
    for (HoldKey key : keys().all()) {
      HoldState seen = table.get(key);
      if (seen != null && isOver.test(seen)) {
        table.update(
            key, now, Cause.TRIAL_SUCCEEDED, state -> isOver.test(state) ? HoldState.NONE : state);
      }
    }
  }

  @Override
  public void onFailure(
      Failure failure, @Nullable Object outcome, long admittedAt, long nanos, long now) {
    if (takes(failure)) {
      table.sweepIfOverdue(now);
      HoldKey key = keys().heldBy(failure.kind());
      var backoff = new Backoff(profile(), table.context());
      table.update(
          key, now, Cause.EXPIRED, state -> backoff.after(state, failure, admittedAt, now));
    }
    release(admittedAt);
  }

  /** A fault is the target's to remember; a refusal goes by its scope. */
  public boolean takes(Failure failure) {
    boolean targetsOwn = failure.kind().isFault() || failure.scope() == FailureScope.MODEL;
    return !failure.kind().isNeutral() && targetsOwn == (model != null);
  }

  public ManualHolds byHand() {
    return new ManualHolds(table, keys());
  }

  /** Of the holds in force, the one that blocks longest. */
  public Optional<Hold> find(long now) {
    if (isClear()) {
      return Optional.empty();
    }
    Hold longest = null;
    for (HoldKey key : keys().all()) {
      HoldState state = table.get(key);
      if (state != null && state.isInForce(now)) {
        Hold hold = state.toHold(key, now);
        if (longest == null || hold.nextCallAt().isAfter(longest.nextCallAt())) {
          longest = hold;
        }
      }
    }
    return Optional.ofNullable(longest);
  }

  public int failureCount() {
    return keys().all().stream()
        .map(table::get)
        .mapToInt(state -> state == null ? 0 : state.failures())
        .sum();
  }

  @Override
  public String toString() {
    return model == null ? connection.toString() : connection + "/" + model;
  }
}
