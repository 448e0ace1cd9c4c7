package io.github.resilienceomni.route.internal;

import static java.util.Objects.requireNonNull;

import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.failure.FailureScope;
import io.github.resilienceomni.internal.context.Outcomes;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.TargetCall;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The {@code Flow.Publisher} form of a call, for one subscriber.
 *
 * <p>It asks upstream for one item at a time. Until the first content it asks unprompted and keeps
 * what comes, so that a failover shows the subscriber nothing. Afterwards it asks only when the
 * subscriber wants more, and only that wait counts toward the idle timeout.
 */
final class StreamCall<T> extends NonBlockingCall implements Flow.Subscription {
  /** A longer preamble is passed on as content, so that memory stays bounded. */
  private static final int MOST_KEPT_BACK = 1024;

  private static final Failure EMPTY =
      Failure.of(FailureKind.SERVER_ERROR, FailureScope.PROVIDER).withReason("empty stream");

  /** The subscription to one attempt. Once it is not the current one, its signals are dropped. */
  private final class Upstream implements Flow.Subscriber<T> {
    private final AtomicReference<Flow.@Nullable Subscription> subscription =
        new AtomicReference<>();
    private final AtomicBoolean hungUp = new AtomicBoolean();
    private volatile boolean dropped;

    @Override
    public void onSubscribe(Flow.Subscription offered) {
      if (!subscription.compareAndSet(null, offered) || dropped) {
        offered.cancel();
      } else {
        signal(StreamCall.this::requestItem);
      }
    }

    @Override
    public void onNext(T item) {
      signal(() -> received(item));
    }

    @Override
    public void onError(Throwable error) {
      signal(() -> failed(Outcomes.unwrap(error)));
    }

    @Override
    public void onComplete() {
      signal(StreamCall.this::completed);
    }

    /** Safe on any thread, and more than once. */
    void hangUp() {
      dropped = true;
      Flow.Subscription active = subscription.get();
      if (active != null && hungUp.compareAndSet(false, true)) {
        active.cancel();
      }
    }

    private void signal(Runnable action) {
      serially(
          () -> {
            if (!dropped) {
              action.run();
            }
          });
    }
  }

  private final TargetCall<? extends Flow.Publisher<T>, ?> call;
  private final Predicate<? super T> isContent;
  private final Queue<T> items = new ArrayDeque<>();
  private Flow.@Nullable Subscriber<? super T> subscriber;
  private volatile @Nullable Upstream upstream;
  private @Nullable Throwable error;
  private volatile boolean cancelled;
  private boolean hasContent;
  private long demand;
  private long waitingSince = Millis.NEVER;

  StreamCall(
      Journey journey,
      TargetCall<? extends Flow.Publisher<T>, ?> call,
      Predicate<? super T> isContent,
      Flow.Subscriber<? super T> subscriber) {
    super(journey);
    this.call = call;
    this.isContent = isContent;
    this.subscriber = subscriber;
  }

  void start() {
    serially(
        () -> {
          requireNonNull(subscriber).onSubscribe(this);
          advance();
        });
  }

  @Override
  boolean isAbandoned() {
    return cancelled;
  }

  @Override
  void attempt(Target target) {
    var current = new Upstream();
    upstream = current;
    long timeout = journey.limits().firstContentTimeout();
    long limit = journey.timeLeft(timeout);
    startTimer(limit, () -> timedOut(limit < timeout, "no first content in time"));
    try {
      Require.present("the call's Publisher", journey.invoke(call, target)).subscribe(current);
    } catch (Throwable thrown) {
      failed(thrown);
    }
  }

  private void requestItem() {
    Upstream current = upstream;
    Flow.Subscription subscription = current == null ? null : current.subscription.get();
    if (subscription != null) {
      waitingSince = journey.time().now();
      subscription.request(1);
    }
  }

  private void received(T item) {
    waitingSince = Millis.NEVER;
    Failure failure = journey.failureIn(item);
    if (failure != null) {
      Throwable error = journey.asError(item);
      journey.discard(item);
      failed(failure, Objects.requireNonNullElseGet(error, () -> Outcomes.redact(failure, item)));
      return;
    }
    items.add(item);
    if (!hasContent && (isContent.test(item) || items.size() >= MOST_KEPT_BACK)) {
      hasContent = true;
      journey.contentStarted();
      watchSilence(journey.limits().idleTimeout());
    }
    if (hasContent) {
      deliver();
    } else {
      requestItem();
    }
  }

  /** One timer that sets itself again, rather than one for each item. */
  private void watchSilence(long timeout) {
    long limit = journey.timeLeft(timeout);
    startTimer(
        limit,
        () -> {
          long silent = waitingSince == Millis.NEVER ? 0 : journey.time().now() - waitingSince;
          if (limit < timeout || silent >= journey.limits().idleTimeout()) {
            timedOut(limit < timeout, "stream idle for too long");
          } else {
            watchSilence(journey.limits().idleTimeout() - silent);
          }
        });
  }

  private void timedOut(boolean wasDeadline, String reason) {
    dropUpstream();
    journey.timedOut(wasDeadline, reason);
    afterFailure(new TimeoutException(reason), false);
  }

  private void failed(Throwable thrown) {
    failed(journey.classify(thrown), thrown);
  }

  private void failed(Failure failure, Throwable thrown) {
    dropUpstream();
    afterFailure(thrown, journey.failed(failure, thrown));
  }

  private void afterFailure(Throwable thrown, boolean goesToCaller) {
    if (goesToCaller) {
      fail(thrown);
    } else if (hasContent) {
      fail(journey.brokeOff(thrown));
    } else {
      items.clear();
      advance();
    }
  }

  private void completed() {
    if (!hasContent) {
      failed(EMPTY, Outcomes.redact(EMPTY, null));
      return;
    }
    dropUpstream();
    journey.succeeded();
    finish();
    deliver();
  }

  @Override
  void fail(Throwable thrown) {
    error = thrown;
    finish();
    if (!hasContent) {
      items.clear();
    }
    deliver();
  }

  private void deliver() {
    Flow.Subscriber<? super T> target = subscriber;
    while (target != null && hasContent && demand > 0 && !items.isEmpty() && !cancelled) {
      demand--;
      target.onNext(items.remove());
    }
    if (target == null || cancelled || !items.isEmpty()) {
      return;
    }
    if (isFinished()) {
      subscriber = null;
      if (error == null) {
        target.onComplete();
      } else {
        target.onError(error);
      }
    } else if (hasContent && demand > 0 && waitingSince == Millis.NEVER) {
      requestItem();
    }
  }

  @Override
  public void request(long count) {
    serially(
        () -> {
          if (count <= 0) {
            abort(
                new IllegalArgumentException(
                    "rule 3.9: a non-positive subscription request: " + count));
          } else {
            demand = Millis.plus(demand, count);
            deliver();
          }
        });
  }

  @Override
  public void cancel() {
    cancelled = true;
    // Not through the queue, which a publisher that blocks inside request() holds up.
    Upstream current = upstream;
    if (current != null) {
      current.hangUp();
    }
    serially(
        () -> {
          subscriber = null;
          leave();
        });
  }

  @Override
  void abort(Throwable broken) {
    Flow.Subscriber<? super T> target = subscriber;
    subscriber = null;
    leave();
    if (target != null && !cancelled) {
      target.onError(broken);
    }
  }

  private void leave() {
    items.clear();
    if (!isFinished()) {
      finish();
      if (hasContent) {
        // The provider was serving: without this, only failed streams would ever be counted.
        journey.succeeded();
      } else {
        journey.cancel();
      }
    }
    dropUpstream();
  }

  private void dropUpstream() {
    stopTimer();
    Upstream current = upstream;
    upstream = null;
    if (current != null) {
      current.hangUp();
    }
  }
}
