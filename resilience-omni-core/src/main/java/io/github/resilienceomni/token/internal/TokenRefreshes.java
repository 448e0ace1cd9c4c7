package io.github.resilienceomni.token.internal;

import io.github.resilienceomni.health.OmniEvent;
import io.github.resilienceomni.health.Subscription;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.context.Fleet;
import io.github.resilienceomni.internal.hold.HoldGate;
import io.github.resilienceomni.internal.hold.HoldTable;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.token.RefreshNotPermittedException;
import io.github.resilienceomni.token.TokenRefreshBreaker;
import io.github.resilienceomni.token.internal.RefreshState.Flight;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Runs refreshes, one at a time for each connection, and judges their outcomes. */
public final class TokenRefreshes implements TokenRefreshBreaker {

  private final HoldTable holds;
  private final Context context;
  private final int failureLimit;
  private final long pause;
  private final Map<Fleet.Connection, RefreshState> states = new ConcurrentHashMap<>();
  private final Map<Fleet.Connection, Callable<?>> refreshers = new ConcurrentHashMap<>();
  private volatile boolean hasRefreshers;

  public TokenRefreshes(HoldTable holds, int failureLimit, Duration pause) {
    this.holds = holds;
    this.context = holds.context();
    this.failureLimit = failureLimit;
    this.pause = Millis.of(pause);
  }

  @Override
  @SuppressWarnings("unchecked") // Documented: a connection's refreshes return one type.
  public <T> T refresh(String provider, String connection, Callable<T> refresh) throws Exception {
    Require.present("refresh", refresh);
    var key = Fleet.Connection.of(provider, connection);
    context.fleet().spellings().use(key);
    while (true) {
      Flight offered = newFlight(key);
      Flight flight = start(key, offered, refresh, Runnable::run);
      if (flight != offered && Thread.currentThread().equals(flight.pilot)) {
        // Called from inside the refresh in flight, which would otherwise wait for itself.
        return refresh.call();
      }
      awaitLanding(flight);
      if (flight.outcome.isDone()) {
        Throwable error = flight.outcome.handle((result, thrown) -> thrown).join();
        if (error == null) {
          return (T) flight.outcome.join();
        }
        if (error instanceof Error fatal) {
          throw fatal;
        }
        // That another caller was interrupted is no answer for this one.
        if (flight == offered || !isCancellation(error)) {
          throw error instanceof Exception failure ? failure : new ExecutionException(error);
        }
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Only a hook on the outcome.
  private void awaitLanding(Flight flight) throws InterruptedException {
    if (!flight.outcome.isDone()) {
      var landed = new CountDownLatch(1);
      flight.outcome.whenComplete((result, error) -> landed.countDown());
      landed.await(Math.max(1, flight.leaseEnd - context.time().now()), TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public Subscription register(String provider, String connection, Callable<?> refresh) {
    var key = Fleet.Connection.of(provider, connection);
    context.fleet().spellings().use(key);
    refreshers.put(key, Require.present("refresh", refresh));
    hasRefreshers = true;
    return () -> refreshers.remove(key, refresh);
  }

  public boolean hasRefreshers() {
    return hasRefreshers;
  }

  public boolean canRenew(Target target) {
    var connection = Fleet.Connection.of(target);
    RefreshState state = states.get(connection);
    return refreshers.containsKey(connection)
        && (state == null || state.isPermitted(context.time().now()));
  }

  /** Says whether the connection now has a token newer than the one used at that time. */
  public CompletableFuture<Boolean> renew(Target target, long usedAt, Executor executor) {
    var connection = Fleet.Connection.of(target);
    Callable<?> refresher = refreshers.get(connection);
    if (refresher == null || state(connection).wasRenewedAfter(usedAt)) {
      return CompletableFuture.completedFuture(refresher != null);
    }
    try {
      return start(connection, newFlight(connection), refresher, executor)
          .outcome
          .handle(
              (result, error) ->
                  error == null && RefreshOutcome.ofResult(result) == RefreshOutcome.RENEWED);
    } catch (RefreshNotPermittedException suspended) {
      return CompletableFuture.completedFuture(false);
    }
  }

  public void secretReplaced(Fleet.Connection connection) {
    context.fleet().spellings().check(connection, null);
    RefreshState state = states.get(connection);
    if (state != null) {
      state.renewed(context.time().now());
    }
    new HoldGate(holds, connection, null).byHand().secretReplaced(false);
  }

  /** Lets refreshes run again, as an operator's reset asks. */
  public void forget(Predicate<String> provider) {
    states.forEach(
        (connection, state) -> {
          if (provider.test(connection.provider())) {
            state.renewed(Millis.PAST);
          }
        });
  }

  private RefreshState state(Fleet.Connection connection) {
    return states.computeIfAbsent(connection, key -> new RefreshState());
  }

  private Flight newFlight(Fleet.Connection connection) {
    Duration lease = context.fleet().profile(connection.provider()).resetTimeout();
    return new Flight(Millis.plus(context.time().now(), Millis.of(lease)));
  }

  private Flight start(
      Fleet.Connection connection, Flight offered, Callable<?> refresh, Executor executor) {
    Flight flight = state(connection).join(offered, connection, context.time().now());
    if (flight == offered) {
      executor.execute(() -> run(connection, flight, refresh));
    }
    return flight;
  }

  private void run(Fleet.Connection connection, Flight flight, Callable<?> refresh) {
    flight.pilot = Thread.currentThread();
    Object result;
    try {
      result = refresh.call();
    } catch (Throwable error) {
      if (isCancellation(error)) {
        state(connection).abandoned(flight);
      } else {
        countFailure(connection, flight, RefreshOutcome.ofError(error));
      }
      flight.outcome.completeExceptionally(error);
      return;
    }
    RefreshOutcome outcome = RefreshOutcome.ofResult(result);
    if (outcome != RefreshOutcome.RENEWED) {
      countFailure(connection, flight, outcome);
    } else {
      state(connection).renewed(context.time().now());
      new HoldGate(holds, connection, null).byHand().secretReplaced(true);
    }
    flight.outcome.complete(result);
  }

  private static boolean isCancellation(Throwable error) {
    return error instanceof InterruptedException || error instanceof CancellationException;
  }

  private void countFailure(Fleet.Connection connection, Flight flight, RefreshOutcome outcome) {
    boolean forGood = outcome == RefreshOutcome.INVALID_GRANT;
    long now = context.time().now();
    long until = state(connection).failed(flight, forGood, failureLimit, Millis.plus(now, pause));
    if (until != Millis.PAST) {
      context.publish(
          new OmniEvent.RefreshSuspended(
              Instant.ofEpochMilli(now),
              connection.provider(),
              connection.name(),
              Millis.instant(until)));
    }
  }
}
