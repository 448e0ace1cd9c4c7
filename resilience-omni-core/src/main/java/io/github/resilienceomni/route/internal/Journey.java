package io.github.resilienceomni.route.internal;

import static java.util.Objects.requireNonNull;

import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.failure.FailureScope;
import io.github.resilienceomni.internal.context.Context;
import io.github.resilienceomni.internal.context.Fleet;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.internal.util.Time;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.CallOptions;
import io.github.resilienceomni.route.DeadlineExceededException;
import io.github.resilienceomni.route.NoTargetAvailableException;
import io.github.resilienceomni.route.RouteListener;
import io.github.resilienceomni.route.RouteListener.Outcome;
import io.github.resilienceomni.route.TargetCall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The decisions of one call, for every form: whom to blame for each outcome, and how the call ends.
 * Its {@link Planner} says where to go next.
 *
 * <p>A driver asks for the {@link #next} step. After a {@link Step.Call} it reports exactly one
 * outcome, which gives the permit back. Not thread-safe: drivers take turns.
 */
final class Journey {
  private static final Failure CANCELLED = Failure.of(FailureKind.CANCELLED, FailureScope.NONE);

  /** An AUTH failure that is charged only if no new token can be had. */
  private record Unrenewed(Leg leg, Failure failure) {}

  private final TieredRoute route;
  private final Context context;
  private final Limits limits;
  private final CallOptions options;
  private final Traces traces;
  private final Attempts attempts = new Attempts();
  private final Chooser chooser;
  private final Planner planner;
  private final long deadline;

  private @Nullable Leg running;
  private long successNanos = -1;
  private boolean expired;
  private boolean ended;
  private @Nullable Throwable lastError;
  private @Nullable Unrenewed unrenewed;
  private List<Fleet.Connection> renewals = List.of();

  Journey(
      TieredRoute route,
      Lineup lineup,
      CallOptions options,
      Traces traces,
      @Nullable Slot suggested) {
    this.route = route;
    this.context = route.routes.context;
    this.limits = route.limits;
    this.options = options;
    this.traces = traces;
    this.chooser = new Chooser(lineup, route, options, attempts, suggested);
    this.deadline =
        options
            .deadline()
            .map(limit -> Millis.plus(context.time().now(), Millis.of(limit)))
            .orElse(Millis.NEVER);
    this.planner = new Planner(route, chooser, attempts, deadline);
  }

  /** Takes over an attempt that began with nothing on record, and so without a journey. */
  Journey resume(Slot slot) {
    running = Leg.resumed(route, slot, context.time().now());
    return this;
  }

  Time time() {
    return context.time();
  }

  Limits limits() {
    return limits;
  }

  Step next() {
    try {
      return decide(context.time().now());
    } catch (RuntimeException fromFilter) {
      end(Outcome.ERROR);
      return new Step.Stop(fromFilter);
    }
  }

  private Step decide(long now) {
    if (isLate(now)) {
      end(Outcome.CANCELLED);
      return new Step.Stop(lateError());
    }
    if (unrenewed != null) {
      return new Step.Renew();
    }
    Step step = planner.next(now);
    if (step instanceof Step.Call) {
      running = planner.begun();
    }
    return step != null ? step : exhausted(now);
  }

  private Step exhausted(long now) {
    var error =
        new NoTargetAvailableException(
            route.name(), chooser.explanations(now), attempts.toList(), lastError);
    end(Outcome.EXHAUSTED);
    return new Step.Stop(error);
  }

  /** Runs the caller's function for the attempt that {@link #next} began. */
  <T extends @Nullable Object, X extends Throwable> T invoke(TargetCall<T, X> call, Target target)
      throws X {
    traces.tell(trace -> trace.onAttempt(target, attempts.size() + 1));
    try {
      return call.call(target);
    } finally {
      traces.tell(RouteListener.Trace::onAttemptLeftThread);
    }
  }

  /** The milliseconds until the deadline or this timeout, whichever is first. */
  long timeLeft(long timeout) {
    return deadline == Millis.NEVER
        ? timeout
        : Math.min(timeout, Math.max(0, deadline - context.time().now()));
  }

  /** Records a returned result, and says whether it goes to the caller. */
  boolean returned(@Nullable Object result) {
    Failure failure = failureIn(result);
    if (failure == null) {
      succeeded();
      return true;
    }
    if (failed(failure, result)) {
      return true;
    }
    discard(result);
    return false;
  }

  void discard(@Nullable Object result) {
    Results.discard(result, context.outcomes().classifier());
  }

  @Nullable Throwable asError(@Nullable Object outcome) {
    return Results.asError(outcome, context.outcomes().classifier());
  }

  @Nullable Failure failureIn(@Nullable Object result) {
    return context.outcomes().mayBeFailure(result)
        ? context
            .outcomes()
            .ofResult(runningLeg().slot.target.provider(), result, context.time().now())
        : null;
  }

  Failure classify(Throwable error) {
    return context
        .outcomes()
        .ofError(runningLeg().slot.target.provider(), error, context.time().now());
  }

  /** Records a thrown error, and says whether it goes to the caller. */
  boolean threw(Throwable error) {
    return failed(classify(error), error);
  }

  /** Records a failure, and says whether its outcome goes to the caller. */
  boolean failed(Failure failure, @Nullable Object outcome) {
    long now = context.time().now();
    // Past the caller's deadline an error shows our impatience, not the provider's health.
    boolean late = isLate(now) && !(outcome instanceof Error);
    charge(late ? CANCELLED : failure, outcome, now);
    if (late || !failure.kind().isNeutral()) {
      return false;
    }
    end(failure.kind() == FailureKind.CANCELLED ? Outcome.CANCELLED : Outcome.ERROR);
    return true;
  }

  /**
   * Records that the attempt's timer fired.
   *
   * @param wasDeadline whether the timer was set for the deadline, which a lagging clock can hide
   */
  void timedOut(boolean wasDeadline, String reason) {
    expired |= wasDeadline;
    failed(
        Failure.of(FailureKind.TIMEOUT, FailureScope.PROVIDER).withReason(reason),
        new TimeoutException(reason));
  }

  void contentStarted() {
    long now = context.time().now();
    successNanos = runningLeg().nanosUntil(now);
    runningLeg().contentStarted(now);
  }

  /** Ends a stream that failed after content, and returns the error for its subscriber. */
  Throwable brokeOff(Throwable error) {
    boolean late = isLate(context.time().now());
    end(late ? Outcome.CANCELLED : Outcome.ERROR);
    return late ? lateError() : error;
  }

  void succeeded() {
    long now = context.time().now();
    Leg leg = leave();
    leg.succeeded(successNanos >= 0 ? successNanos : leg.nanosUntil(now), now);
    traces.tell(trace -> trace.onAttemptEnd(leg.slot.target, null));
    end(Outcome.SUCCESS);
  }

  /** Ends the call on the caller's behalf, whatever it is doing. */
  void cancel() {
    if (running != null) {
      charge(CANCELLED, null, context.time().now());
    }
    end(Outcome.CANCELLED);
  }

  private void charge(Failure failure, @Nullable Object outcome, long now) {
    Leg leg = leave();
    Slot slot = leg.slot;
    attempts.add(slot, failure);
    lastError = asError(outcome);
    context.reportFailure(slot.target.provider(), failure);
    if (failure.kind() == FailureKind.AUTH && successNanos < 0 && mayRenew(slot)) {
      // A hold would turn other calls away from a connection that is about to work again.
      unrenewed = new Unrenewed(leg, failure);
    } else {
      leg.charge(failure, outcome, now);
    }
    // Time past the deadline shows only how slow the client is to give up.
    leg.track(failure, Math.min(now, deadline));
    traces.tell(trace -> trace.onAttemptEnd(slot.target, failure));
  }

  private boolean mayRenew(Slot slot) {
    return route.routes.tokens.canRenew(slot.target)
        && !renewals.contains(Fleet.Connection.of(slot.target));
  }

  /** Starts the renewal that {@link Step.Renew} asked for. */
  CompletableFuture<Boolean> renew(Executor executor) {
    Leg leg = requireNonNull(unrenewed).leg();
    Target target = leg.slot.target;
    renewals = new ArrayList<>(renewals);
    renewals.add(Fleet.Connection.of(target));
    return route.routes.tokens.renew(target, leg.startedAt, executor);
  }

  void renewalEnded(boolean hasNewToken) {
    Unrenewed refused = requireNonNull(unrenewed);
    unrenewed = null;
    if (hasNewToken) {
      refused.leg().release();
      planner.prefer(refused.leg().slot);
    } else {
      refused.leg().charge(refused.failure(), lastError, context.time().now());
    }
  }

  private Leg runningLeg() {
    return requireNonNull(running, "no attempt is running");
  }

  private Leg leave() {
    Leg leg = runningLeg();
    running = null;
    leg.slot.leave();
    return leg;
  }

  private boolean isLate(long now) {
    return expired || now >= deadline;
  }

  private DeadlineExceededException lateError() {
    return new DeadlineExceededException(
        route.name(), options.deadline().orElseThrow(), attempts.toList());
  }

  private void end(Outcome outcome) {
    if (unrenewed != null) {
      unrenewed.leg().release();
      unrenewed = null;
    }
    if (!ended) {
      ended = true;
      traces.tell(trace -> trace.onEnd(outcome));
    }
  }
}
