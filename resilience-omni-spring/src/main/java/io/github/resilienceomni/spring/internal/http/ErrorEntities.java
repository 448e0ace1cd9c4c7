package io.github.resilienceomni.spring.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.resilienceomni.failure.ResponseExtractor;
import io.github.resilienceomni.failure.UpstreamException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import org.springframework.core.io.Resource;
import org.springframework.http.ResponseEntity;
import org.springframework.util.ClassUtils;

/** Reads a returned {@code ResponseEntity} that has an error status. */
public final class ErrorEntities implements ResponseExtractor {
  /** Fails to link without Spring's web jar, so that the classifier leaves this extractor out. */
  private static final Class<?> TYPE = ResponseEntity.class;

  private static final boolean HAS_REACTIVE_STREAMS =
      ClassUtils.isPresent(
          "org.reactivestreams.FlowAdapters", ErrorEntities.class.getClassLoader());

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

  @Override
  public @Nullable Object unreadBody(Object result) throws IOException {
    Object body = ((ResponseEntity<?>) result).getBody();
    if (body instanceof Resource resource && resource.isOpen()) {
      return resource.getInputStream();
    }
    return HAS_REACTIVE_STREAMS ? Reactive.adapt(body) : body;
  }

  /** A class of its own, since Spring MVC comes without Reactive Streams. */
  private static final class Reactive {
    static @Nullable Object adapt(@Nullable Object body) {
      return body instanceof Publisher<?> unread ? FlowAdapters.toFlowPublisher(unread) : body;
    }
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
