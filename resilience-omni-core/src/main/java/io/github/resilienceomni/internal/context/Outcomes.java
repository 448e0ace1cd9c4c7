package io.github.resilienceomni.internal.context;

import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureClassifier;
import io.github.resilienceomni.failure.UpstreamException;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Classifies outcomes, and spares stacked layers from doing it again for the same one. */
public final class Outcomes {
  private record Latest(WeakReference<Object> outcome, String provider, long at, Failure failure) {}

  /** Stands in for an error in events: a client's own message often quotes the response body. */
  private static final class RedactedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    RedactedException(String message) {
      super(message, null, false, false);
    }
  }

  private final FailureClassifier classifier;
  private volatile @Nullable Latest latest;

  Outcomes(FailureClassifier classifier) {
    this.classifier = classifier;
  }

  public FailureClassifier classifier() {
    return classifier;
  }

  /** If not, the result is a success, and finding that out needed no clock. */
  public boolean mayBeFailure(@Nullable Object result) {
    return classifier.inspects(result);
  }

  public Failure ofError(String provider, Throwable error, long now) {
    Failure known = recall(error, provider, now);
    return known != null
        ? known
        : remember(
            error, provider, now, classifier.classify(provider, error, Instant.ofEpochMilli(now)));
  }

  /** Returns null for a success. */
  public @Nullable Failure ofResult(String provider, @Nullable Object result, long now) {
    Failure known = recall(result, provider, now);
    return known != null
        ? known
        : classifier
            .classifyResult(provider, result, Instant.ofEpochMilli(now))
            .map(failure -> remember(result, provider, now, failure))
            .orElse(null);
  }

  private @Nullable Failure recall(@Nullable Object outcome, String provider, long now) {
    Latest seen = latest;
    return seen != null
            && outcome != null
            && seen.at() == now
            && seen.outcome().refersTo(outcome)
            && seen.provider().equals(provider)
        ? seen.failure()
        : null;
  }

  private Failure remember(@Nullable Object outcome, String provider, long now, Failure failure) {
    latest = new Latest(new WeakReference<>(outcome), provider, now, failure);
    return failure;
  }

  /** Removes the one wrapper that a future adds, as the stock breaker does. */
  public static Throwable unwrap(Throwable error) {
    boolean wrapper = error instanceof CompletionException || error instanceof ExecutionException;
    Throwable cause = error.getCause();
    return wrapper && cause != null ? cause : error;
  }

  /** Returns an error that is safe to show. */
  public static Throwable redact(Failure failure, @Nullable Object outcome) {
    if (outcome instanceof UpstreamException safe && safe.getCause() == null) {
      return safe;
    }
    String source = outcome instanceof Throwable ? " from " + outcome.getClass().getName() : "";
    return new RedactedException(describe(failure) + source);
  }

  public static String describe(Failure failure) {
    return failure.kind() + " (" + failure.reason() + ")";
  }
}
