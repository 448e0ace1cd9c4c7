package io.github.resilienceomni.token;

import static io.github.resilienceomni.support.Answers.OK;
import static io.github.resilienceomni.support.Answers.error;
import static io.github.resilienceomni.support.Answers.give;
import static io.github.resilienceomni.support.Answers.response;
import static io.github.resilienceomni.support.Answers.status;
import static io.github.resilienceomni.support.Fixture.A;
import static io.github.resilienceomni.support.Fixture.CLAUDE;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.failure.UpstreamException;
import io.github.resilienceomni.health.OmniEvent;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.route.TargetCall;
import io.github.resilienceomni.support.Fixture;
import io.github.resilienceomni.support.Style;
import io.vavr.control.Try;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TokenRefreshTest {
  private final Fixture fixture = new Fixture(Style.GUARD);
  private final TokenRefreshBreaker tokens = fixture.omni.tokenRefresh();

  private Object refresh(Object answer) {
    return Try.of(() -> tokens.refresh("openai", "a", () -> give(answer)))
        .getOrElseGet(error -> error);
  }

  @Test
  void fiveFailuresInRowPauseItAndLeaveTheProviderAlone() {
    UpstreamException failure = status(503);
    for (Object answer :
        List.of(failure, OK, failure, failure, response(500, ""), failure, failure)) {
      assertThat(refresh(answer)).isSameAs(answer);
    }
    fixture.at(1799);
    assertThat(((RefreshNotPermittedException) refresh(OK)).retryAfter()).contains(ofSeconds(1));
    assertThat(Try.of(() -> tokens.refresh("openai", "b", () -> OK)).get()).isSameAs(OK);
    assertThat(fixture.openai().failureCount()).isZero();
    assertThat(fixture.events).singleElement().isInstanceOf(OmniEvent.RefreshSuspended.class);
    fixture.at(1800);
    assertThat(refresh(OK)).isEqualTo(OK);
  }

  @Test
  void invalidGrantStopsItUntilTheSecretIsReplaced() {
    String body = "{\"error\":\"invalid_grant\"}";
    for (Object answer :
        List.of(
            new UpstreamException(400, Map.of(), body),
            response(400, body),
            response(200, body),
            new IOException(new Exception(body)))) {
      refresh(answer);
      fixture.clock.advance(ofDays(1));
      assertThat(((RefreshNotPermittedException) refresh(OK)).retryAfter()).isEmpty();
      fixture.omni.secretReplaced("openai", "a");
      assertThat(refresh(OK)).isEqualTo(OK);
    }
  }

  @Test
  void successLiftsAuthHoldAndNoOther() {
    fixture.call(A, status(401));
    refresh(OK);
    fixture.call(A, status(402));
    refresh(OK);
    fixture.assertRejected(A);
  }

  @Test
  void concurrentCallersShareOneRefresh() throws Exception {
    var second = new FutureTask<>(() -> refresh("second token"));
    Callable<String> first =
        () -> {
          startAndAwaitWaiting(second);
          return "first token";
        };
    assertThat(tokens.refresh("openai", "a", first)).isEqualTo("first token");
    assertThat(second.get()).isEqualTo("first token");
  }

  @Test
  void refreshThatHangsIsFailedOverAndLosesItsLease() throws Exception {
    var hung = new CompletableFuture<String>();
    try (Omni omni = Omni.builder().clock(Clock.offset(fixture.clock, ofDays(1))).build()) {
      omni.tokenRefresh().register("openai", "a", hung::get);
      Route route =
          omni.route("chat").targets(List.of(A, CLAUDE)).attemptTimeout(ofMillis(500)).build();
      UpstreamException expired = status(401);
      TargetCall<CompletableFuture<String>, RuntimeException> call =
          target ->
              target.equals(A)
                  ? CompletableFuture.failedFuture(expired)
                  : CompletableFuture.completedFuture(OK);
      assertThat(route.executeAsync(call).toCompletableFuture().join()).isEqualTo(OK);
      assertThat(omni.explain(A).available()).isFalse();
      omni.cooldowns().release("openai", "a");
      assertThat(route.<String, RuntimeException>execute(target -> call.call(target).join()))
          .isEqualTo(OK);
      fixture.at(30);
      assertThat(omni.tokenRefresh().refresh("openai", "a", () -> "token")).isEqualTo("token");
    } finally {
      hung.complete("late");
    }
  }

  @Test
  void refreshMayCallItself() throws Exception {
    assertThat(tokens.refresh("openai", "a", () -> refresh(OK))).isEqualTo(OK);
  }

  @Test
  void failureOfRefreshFromBeforeNewSecretIsIgnored() {
    Callable<Object> overtaken =
        () -> {
          fixture.omni.secretReplaced("openai", "a");
          throw new IOException("invalid_grant");
        };
    assertThat(Try.of(() -> tokens.refresh("openai", "a", overtaken)).getCause())
        .isInstanceOf(IOException.class);
    assertThat(refresh(OK)).isSameAs(OK);
  }

  @Test
  void interruptOfOneCallerIsNotShared() throws Exception {
    var second = new FutureTask<>(() -> refresh("second token"));
    Callable<String> first =
        () -> {
          startAndAwaitWaiting(second);
          throw new InterruptedException();
        };
    assertThatThrownBy(() -> tokens.refresh("openai", "a", first))
        .isInstanceOf(InterruptedException.class);
    assertThat(second.get()).isEqualTo("second token");
  }

  private static void startAndAwaitWaiting(Runnable task) {
    var thread = new Thread(task);
    thread.start();
    while (thread.getState() != Thread.State.TIMED_WAITING
        && thread.isAlive()
        && !Thread.currentThread().isInterrupted()) {
      Thread.yield();
    }
  }
}
