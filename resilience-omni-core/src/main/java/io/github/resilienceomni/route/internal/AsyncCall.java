package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.internal.context.Outcomes;
import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.TargetCall;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The {@code CompletionStage} form of a call. */
final class AsyncCall<T extends @Nullable Object> extends NonBlockingCall {
  /** However the caller completes it, by cancel or by orTimeout, the work stops. */
  private final class Result extends CompletableFuture<T> {
    @Override
    public boolean cancel(boolean mayInterrupt) {
      return abandonIf(super.cancel(mayInterrupt));
    }

    @Override
    public boolean complete(T value) {
      return abandonIf(super.complete(value));
    }

    @Override
    public boolean completeExceptionally(Throwable error) {
      return abandonIf(super.completeExceptionally(error));
    }

    boolean answer(T value) {
      return super.complete(value);
    }

    private boolean abandonIf(boolean completed) {
      if (completed) {
        serially(AsyncCall.this::abandon);
      }
      return completed;
    }
  }

  private final TargetCall<? extends CompletionStage<T>, ?> call;
  private final Result result = new Result();
  private @Nullable CompletionStage<T> running;

  AsyncCall(Journey journey, TargetCall<? extends CompletionStage<T>, ?> call) {
    super(journey);
    this.call = call;
  }

  CompletionStage<T> start() {
    serially(this::advance);
    return result;
  }

  @Override
  boolean isAbandoned() {
    return result.isDone();
  }

  @Override
  void attempt(Target target) {
    long timeout = journey.limits().attemptTimeout();
    long limit = journey.timeLeft(timeout);
    startTimer(limit, () -> timedOut(limit < timeout));
    CompletionStage<T> stage;
    try {
      stage = Require.present("the call's CompletionStage", journey.invoke(call, target));
    } catch (Throwable error) {
      threw(error);
      return;
    }
    running = stage;
    stage.whenComplete((value, error) -> serially(() -> completed(stage, value, error)));
  }

  private void completed(CompletionStage<T> stage, T value, @Nullable Throwable error) {
    if (!stage.equals(running)) {
      journey.discard(value);
      return;
    }
    running = null;
    if (error != null) {
      threw(Outcomes.unwrap(error));
      return;
    }
    stopTimer();
    if (journey.returned(value)) {
      finish();
      if (!result.answer(value)) {
        journey.discard(value);
      }
    } else {
      advance();
    }
  }

  private void threw(Throwable error) {
    stopTimer();
    if (journey.threw(error)) {
      fail(error);
    } else {
      advance();
    }
  }

  private void timedOut(boolean wasDeadline) {
    journey.timedOut(wasDeadline, "attempt timeout");
    cancelRunning();
    advance();
  }

  private void abandon() {
    if (!isFinished()) {
      finish();
      journey.cancel();
      cancelRunning();
    }
  }

  private void cancelRunning() {
    CompletionStage<T> stage = running;
    running = null;
    if (stage != null) {
      // Only "true" makes java.net.http abort its exchange.
      stage.toCompletableFuture().cancel(true);
    }
  }

  @Override
  void fail(Throwable error) {
    finish();
    result.completeExceptionally(error);
  }

  @Override
  void abort(Throwable broken) {
    running = null;
    journey.cancel();
    fail(broken);
  }
}
