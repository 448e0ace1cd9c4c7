package io.github.resilienceomni.spring.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.resilienceomni.failure.ResponseExtractor;
import io.github.resilienceomni.failure.UpstreamException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;

/** Reads a returned {@code ResponseEntity} that has an error status. */
public final class ErrorEntities implements ResponseExtractor {
  /** Fails to link without Spring's web jar, so that the classifier leaves this extractor out. */
  private static final Class<?> TYPE = ResponseEntity.class;

  @Override
  public @Nullable UpstreamException extract(Throwable error) {
    return null;
  }

  @Override
  public Class<?> resultType() {
    return TYPE;
  }

  @Override
  public @Nullable UpstreamException extractResult(Object result) {
    var entity = (ResponseEntity<?>) result;
    return entity.getStatusCode().isError()
        ? ErrorResponses.of(entity.getStatusCode(), entity.getHeaders(), text(entity.getBody()))
        : null;
  }

  /**
   * Any other body is a stream that reading would consume, or no longer what the provider wrote.
   */
  private static String text(@Nullable Object body) {
    if (body instanceof byte[] bytes) {
      return new String(bytes, UTF_8);
    }
    return body instanceof String text ? text : "";
  }
}
