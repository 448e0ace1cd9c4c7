package io.github.resilienceomni.failure;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Teaches the {@link FailureClassifier} the exceptions and responses of one client library.
 *
 * <p>Implementations are found once by {@link java.util.ServiceLoader}, or added with {@link
 * FailureClassifier.Builder#extractor}. One whose library is missing is skipped. Each is asked
 * about every exception in a chain of causes, outermost first, and must be thread-safe.
 */
@FunctionalInterface
public interface ResponseExtractor {

  /** Returns the response that this exception (not its cause) stands for, or null. */
  @Nullable UpstreamException extract(Throwable error);

  /**
   * Returns the verdict on an exception that carries no response, such as the library's own
   * timeout; by default null, for no opinion. It is asked only when no exception in the chain has a
   * response. An answer hides the causes, so give none for a mere wrapper.
   */
  default @Nullable Failure classify(Throwable error) {
    return null;
  }

  /**
   * The class of the responses that the library returns to its caller; by default null, for none.
   */
  default @Nullable Class<?> resultType() {
    return null;
  }

  /**
   * Returns the error that a result of the {@link #resultType} stands for, or null for a success.
   */
  default @Nullable UpstreamException extractResult(Object result) {
    return null;
  }

  /**
   * Returns the body of a result of the {@link #resultType} that a route is dropping; by default
   * null. The route closes an {@link AutoCloseable} and cancels a {@link
   * java.util.concurrent.Flow.Publisher}, which frees the connection. It leaves anything else
   * alone.
   */
  default @Nullable Object unreadBody(Object result) throws IOException {
    return null;
  }
}
