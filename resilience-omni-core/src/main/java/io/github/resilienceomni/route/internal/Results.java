package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.failure.FailureClassifier;
import io.github.resilienceomni.failure.ResponseExtractor;
import io.github.resilienceomni.failure.UpstreamException;
import java.net.http.HttpResponse;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What happens to a returned result that will not reach the caller. */
final class Results {
  private static final Logger LOG = LoggerFactory.getLogger(Results.class);

  /** Reads nothing, and hangs up. */
  private static final class Refuser implements Flow.Subscriber<Object> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscription.cancel();
    }

    @Override
    public void onNext(Object item) {}

    @Override
    public void onError(Throwable error) {}

    @Override
    public void onComplete() {}
  }

  private Results() {}

  /** Closes it, or a streamed body would keep its connection for ever. */
  static void discard(@Nullable Object result, FailureClassifier classifier) {
    if (result instanceof HttpResponse<?> response) {
      hangUp(response::body);
    } else if (result instanceof AutoCloseable) {
      hangUp(() -> result);
    } else if (result != null) {
      classifier.extractorsOf(result).forEach(reader -> hangUp(() -> reader.unreadBody(result)));
    }
  }

  static @Nullable Throwable asError(@Nullable Object outcome, FailureClassifier classifier) {
    if (outcome instanceof HttpResponse<?> response) {
      return UpstreamException.of(response);
    }
    if (outcome == null || outcome instanceof Throwable) {
      return (Throwable) outcome;
    }
    for (ResponseExtractor reader : classifier.extractorsOf(outcome)) {
      Throwable error = quietly(() -> reader.extractResult(outcome));
      if (error != null) {
        return error;
      }
    }
    return null;
  }

  private static void hangUp(Callable<@Nullable Object> source) {
    quietly(
        () -> {
          Object body = source.call();
          if (body instanceof AutoCloseable open) {
            open.close();
          } else if (body instanceof Flow.Publisher<?> unread) {
            unread.subscribe(new Refuser());
          }
          return null;
        });
  }

  /** The call goes on, whatever a client's or an extractor's code throws. */
  private static <T> @Nullable T quietly(Callable<@Nullable T> action) {
    try {
      return action.call();
    } catch (Exception | LinkageError error) {
      LOG.debug("Dropping an unused response threw {}", error.getClass().getName());
      return null;
    }
  }
}
