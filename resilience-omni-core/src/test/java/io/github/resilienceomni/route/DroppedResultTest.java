package io.github.resilienceomni.route;

import static io.github.resilienceomni.support.Answers.response;
import static io.github.resilienceomni.support.Answers.status;
import static io.github.resilienceomni.support.Fixture.A;
import static io.github.resilienceomni.support.Fixture.B;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;

import io.github.resilienceomni.failure.FailureClassifier;
import io.github.resilienceomni.failure.ResponseExtractor;
import io.github.resilienceomni.failure.UpstreamException;
import io.github.resilienceomni.support.Fixture;
import io.github.resilienceomni.support.Style;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class DroppedResultTest {
  private record Reply(int status, Closeable body) {}

  private static final class Replies implements ResponseExtractor {
    @Override
    public UpstreamException extract(Throwable error) {
      return null;
    }

    @Override
    public Class<?> resultType() {
      return Reply.class;
    }

    @Override
    public UpstreamException extractResult(Object result) {
      return status(((Reply) result).status());
    }

    @Override
    public Object unreadBody(Object result) {
      return ((Reply) result).body();
    }
  }

  private final Closeable body = mock(Closeable.class);

  private static void assertBothKeysAreRefused(Style style, Callable<Object> call) {
    var classifier = FailureClassifier.custom().extractor(new Replies()).build();
    var fixture = new Fixture(style, builder -> builder.classifier(classifier));
    Route route = fixture.omni.route(List.of(A, B));
    assertThatExceptionOfType(NoTargetAvailableException.class)
        .isThrownBy(() -> style.route(fixture, route, CallOptions.none(), target -> call.call()))
        .satisfies(error -> assertThat(error.lastError().orElseThrow()).hasMessage("HTTP 401"));
  }

  @ParameterizedTest
  @MethodSource("io.github.resilienceomni.support.Style#routes")
  void closesTheBodyOfAnHttpResponse(Style style) throws IOException {
    assertBothKeysAreRefused(style, () -> response(401, body));
    verify(body, times(2)).close();
  }

  @ParameterizedTest
  @EnumSource(names = {"BLOCKING", "ASYNC", "TRY", "EITHER"})
  void closesTheBodyThatAnExtractorNames(Style style) throws IOException {
    assertBothKeysAreRefused(style, () -> new Reply(401, body));
    verify(body, times(2)).close();
  }

  @ParameterizedTest
  @EnumSource(names = {"BLOCKING", "ASYNC"})
  void goesOnIfClosingThrows(Style style) {
    Closeable stuck =
        () -> {
          throw new IOException("reset");
        };
    assertBothKeysAreRefused(style, () -> new Reply(401, stuck));
  }
}
