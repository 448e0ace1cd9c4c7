package io.github.resilienceomni.scenario;

import static java.time.Duration.ofMillis;

import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.support.Fixture;
import io.github.resilienceomni.support.Style;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Ten overlapping calls a second, where an answer takes a second and an error 20 ms. */
final class Traffic {
  static final Object HANG = new Object();

  /** An answer or an error that takes another time than usual. */
  record Slow(Object answer, int seconds) {}

  final Fixture fixture = new Fixture(Style.ASYNC);
  final List<Target> attempts = new ArrayList<>();
  int failedCalls;
  private Function<Target, Object> answers = target -> HANG;

  /** Forgets the counts so far, and sends calls for some seconds. */
  void run(Route route, double seconds, Function<Target, Object> answers) {
    this.answers = answers;
    attempts.clear();
    failedCalls = 0;
    for (int call = 0; call < seconds * 10; call++) {
      route
          .executeAsync(this::attempt)
          .whenComplete((answer, error) -> failedCalls += error == null ? 0 : 1);
      fixture.clock.advance(ofMillis(100));
    }
  }

  private CompletableFuture<Object> attempt(Target target) {
    Object answer = answers.apply(target);
    attempts.add(target);
    var reply = new CompletableFuture<Object>();
    if (answer instanceof Slow slow) {
      Runnable end =
          slow.answer() instanceof Throwable error
              ? () -> reply.completeExceptionally(error)
              : () -> reply.complete(slow.answer());
      fixture.clock.schedule(end, slow.seconds(), TimeUnit.SECONDS);
    } else if (answer instanceof Throwable error) {
      fixture.clock.schedule(() -> reply.completeExceptionally(error), 20, TimeUnit.MILLISECONDS);
    } else if (answer != HANG) {
      fixture.clock.schedule(() -> reply.complete(answer), 1, TimeUnit.SECONDS);
    }
    return reply;
  }

  int attemptsOn(Target target) {
    return Collections.frequency(attempts, target);
  }
}
