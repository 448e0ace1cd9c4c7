package io.github.resilienceomni.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.failure.UpstreamException;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.NoTargetAvailableException;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.testkit.ManualClock;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.io.InputStreamResource;
import org.springframework.http.ResponseEntity;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Flux;

class DroppedEntityTest {
  private static final Target BROKEN = Target.of("broken", "c", "m");
  private static final Target SPARE = Target.of("spare", "c", "m");

  private final Omni omni = Omni.builder().clock(new ManualClock()).build();
  private final Route route = omni.route(List.of(BROKEN, SPARE));
  private final AtomicInteger closed = new AtomicInteger();

  enum Body {
    INPUT_STREAM,
    RESOURCE,
    FLUX
  }

  private ResponseEntity<Object> entity(int status, Body body) {
    var stream =
        new ByteArrayInputStream(new byte[1]) {
          @Override
          public void close() {
            closed.incrementAndGet();
          }
        };
    return ResponseEntity.status(status)
        .body(
            switch (body) {
              case INPUT_STREAM -> stream;
              case RESOURCE -> new InputStreamResource(stream);
              case FLUX -> Flux.never().doOnCancel(closed::incrementAndGet);
            });
  }

  private ResponseEntity<Object> answer(Target target, Body body) {
    return entity(target.equals(BROKEN) ? 503 : 200, body);
  }

  @ParameterizedTest
  @EnumSource
  void failingOverClosesOnlyTheDroppedBody(Body body) {
    assertThat(route.execute(target -> answer(target, body)).getStatusCode().value())
        .isEqualTo(200);
    assertThat(closed).hasValue(1);
  }

  @ParameterizedTest
  @EnumSource
  void aStreamClosesAnEntityThatIsAnError(Body body) {
    var entities =
        route.stream(
            target -> JdkFlowAdapter.publisherToFlowPublisher(Flux.just(answer(target, body))));
    assertThat(JdkFlowAdapter.flowPublisherToFlux(entities).collectList().block()).hasSize(1);
    assertThat(closed).hasValue(1);
  }

  @ParameterizedTest
  @EnumSource
  void anAnswerThatComesAfterTheCallerLeftIsClosed(Body body) {
    var late = new CompletableFuture<ResponseEntity<Object>>();
    route.executeAsync(target -> late.minimalCompletionStage()).toCompletableFuture().cancel(true);
    late.complete(entity(200, body));
    assertThat(closed).hasValue(1);
  }

  @ParameterizedTest
  @EnumSource
  void aBadRequestReachesTheCallerOpen(Body body) {
    assertThat(route.execute(target -> entity(400, body)).getStatusCode().value()).isEqualTo(400);
    assertThat(closed).hasValue(0);
  }

  @Test
  void theLastEntityIsTheLastError() {
    assertThatExceptionOfType(NoTargetAvailableException.class)
        .isThrownBy(() -> route.execute(target -> ResponseEntity.status(402).body("pay up")))
        .extracting(error -> (UpstreamException) error.lastError().orElseThrow())
        .extracting(UpstreamException::status, UpstreamException::body)
        .containsExactly(402, "pay up");
  }
}
