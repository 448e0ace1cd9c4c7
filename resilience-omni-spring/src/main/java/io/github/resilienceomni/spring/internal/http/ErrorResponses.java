package io.github.resilienceomni.spring.internal.http;

import io.github.resilienceomni.failure.UpstreamException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;

/** What the error responses of Spring's clients have in common. */
final class ErrorResponses {
  private ErrorResponses() {}

  static UpstreamException of(HttpStatusCode status, @Nullable HttpHeaders headers, String body) {
    Map<String, List<String>> copy = new HashMap<>();
    if (headers != null) {
      // HttpHeaders is a Map in Spring 6 but not in 7; forEach is in both.
      headers.forEach(copy::put);
    }
    return new UpstreamException(status.value(), copy, body);
  }
}
