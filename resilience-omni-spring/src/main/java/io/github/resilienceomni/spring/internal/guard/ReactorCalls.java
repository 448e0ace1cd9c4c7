package io.github.resilienceomni.spring.internal.guard;

import static java.util.Objects.requireNonNull;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Guards each subscription, as Resilience4j's operator does. That operator is not used, because
 * putting its jar on the class path changes how the stock aspects treat these types.
 */
final class ReactorCalls {
  private final Permit permit;
  private final AtomicBoolean isSettled = new AtomicBoolean();
  private volatile boolean hasContent;

  private ReactorCalls(CircuitBreaker guard, MethodInvocation call) {
    this.permit = Permit.acquire(guard, call);
  }

  static Object mono(CircuitBreaker guard, MethodInvocation call) {
    var source = (Mono<?>) assemble(call, Mono::error);
    return Mono.defer(
        () -> {
          var outcome = new ReactorCalls(guard, call);
          return source
              .doOnSuccess(outcome::returned)
              .doOnError(outcome::failed)
              .doOnCancel(outcome::cancelled);
        });
  }

  static Object flux(CircuitBreaker guard, MethodInvocation call) {
    var source = (Flux<?>) assemble(call, Flux::error);
    return Flux.defer(
        () -> {
          var outcome = new ReactorCalls(guard, call);
          return source
              .doOnNext(item -> outcome.hasContent = true)
              .doOnComplete(() -> outcome.returned(null))
              .doOnError(outcome::failed)
              .doOnCancel(outcome::cancelled);
        });
  }

  /** Runs at once, since the aspects inside this one need the caller's thread. */
  private static Object assemble(MethodInvocation call, Function<Throwable, Object> failing) {
    try {
      return requireNonNull(call.proceed(), "the method returned no publisher");
    } catch (Throwable error) {
      return failing.apply(error);
    }
  }

  private void returned(@Nullable Object result) {
    if (!isSettled.getAndSet(true)) {
      permit.returned(result);
    }
  }

  private void failed(Throwable error) {
    if (!isSettled.getAndSet(true)) {
      permit.failed(error);
    }
  }

  private void cancelled() {
    if (hasContent) {
      returned(null);
    } else if (!isSettled.getAndSet(true)) {
      permit.abandoned();
    }
  }
}
