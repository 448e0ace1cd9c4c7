package io.github.resilienceomni.spring.internal.guard;

import static java.util.Objects.requireNonNull;

import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;

/** How a call's outcome arrives, which its return type decides. */
interface CallForm {
  @Nullable Object invoke(CircuitBreaker guard, MethodInvocation call) throws Throwable;

  @SuppressWarnings("FutureReturnValueIgnored") // The proxy hands the future to the caller.
  static CallForm of(Method method, Class<?> owner, String label) {
    Class<?> type = ResolvableType.forMethodReturnType(method, owner).toClass();
    if (KotlinDetector.isSuspendingFunction(method)) {
      throw unsupported("a suspending function");
    }
    if (type == CompletionStage.class || type == CompletableFuture.class) {
      return CallForm::async;
    }
    // By name, because Reactor is optional.
    return switch (type.getName()) {
      case "reactor.core.publisher.Mono" -> ReactorCalls::mono;
      case "reactor.core.publisher.Flux" -> ReactorCalls::flux;
      case "java.lang.Object" -> (guard, call) -> undeclared(guard, call, label);
      default -> {
        if (isAsynchronous(type)) {
          throw unsupported(type.getName());
        }
        yield CallForm::plain;
      }
    };
  }

  private static boolean isAsynchronous(Class<?> type) {
    return Future.class.isAssignableFrom(type)
        || CompletionStage.class.isAssignableFrom(type)
        || ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null;
  }

  /** Treated as a plain value, each such call would count as a success before it began. */
  private static IllegalArgumentException unsupported(String what) {
    return new IllegalArgumentException(
        "it cannot follow "
            + what
            + ". Return a plain value, CompletionStage, CompletableFuture, Mono or Flux");
  }

  private static @Nullable Object plain(CircuitBreaker guard, MethodInvocation call)
      throws Throwable {
    Permit permit = Permit.acquire(guard, call);
    Object result = permit.proceed();
    permit.returned(result);
    return result;
  }

  /** Only the result shows whether a method that returns {@code Object} has finished its work. */
  private static @Nullable Object undeclared(
      CircuitBreaker guard, MethodInvocation call, String label) throws Throwable {
    Permit permit = Permit.acquire(guard, call);
    Object result = permit.proceed();
    if (result != null && isAsynchronous(result.getClass())) {
      permit.abandoned();
      throw new IllegalStateException(
          label + "its result is asynchronous, so declare CompletionStage, Mono or Flux");
    }
    permit.returned(result);
    return result;
  }

  /** The caller's future completes after the outcome is recorded, so a retry meets the hold. */
  private static CompletableFuture<?> async(CircuitBreaker guard, MethodInvocation call) {
    Permit permit;
    try {
      permit = Permit.acquire(guard, call);
    } catch (CallNotPermittedException e) {
      return CompletableFuture.failedFuture(e);
    }
    CompletionStage<?> stage = start(call);
    var result =
        new CompletableFuture<@Nullable Object>() {
          @Override
          public boolean cancel(boolean mayInterrupt) {
            boolean cancelled = super.cancel(mayInterrupt);
            // Called on a minimal stage itself, cancel would throw.
            if (cancelled && stage instanceof CompletableFuture<?> running) {
              running.toCompletableFuture().cancel(mayInterrupt);
            }
            return cancelled;
          }
        };
    stage.whenComplete(
        (value, error) -> {
          try {
            if (error == null) {
              permit.returned(value);
            } else {
              permit.failed(error);
            }
          } finally {
            if (error == null) {
              result.complete(value);
            } else {
              result.completeExceptionally(error);
            }
          }
        });
    return result;
  }

  private static CompletionStage<?> start(MethodInvocation call) {
    try {
      return (CompletionStage<?>) requireNonNull(call.proceed(), "the method returned no stage");
    } catch (Throwable error) {
      return CompletableFuture.failedFuture(error);
    }
  }
}
