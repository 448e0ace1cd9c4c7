package io.github.resilienceomni.spring.internal.guard;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** One admitted call. Exactly one of its outcomes must be reported. */
record Permit(CircuitBreaker guard, MethodInvocation call, long start) {
  private static final boolean HAS_WEB =
      ClassUtils.isPresent(
          "org.springframework.http.ResponseEntity", Permit.class.getClassLoader());

  static Permit acquire(CircuitBreaker guard, MethodInvocation call) {
    guard.acquirePermission();
    return new Permit(guard, call, guard.getCurrentTimestamp());
  }

  /** Runs the method, and reports what it throws. */
  @Nullable Object proceed() throws Throwable {
    try {
      return call.proceed();
    } catch (Throwable error) {
      failed(error);
      throw error;
    }
  }

  void returned(@Nullable Object result) {
    long duration = guard.getCurrentTimestamp() - start;
    if (result == null) {
      guard.onSuccess(duration, guard.getTimestampUnit());
    } else if (HAS_WEB && WebHandlers.refusesItsCaller(call, result)) {
      abandoned();
    } else {
      guard.onResult(duration, guard.getTimestampUnit(), result);
    }
  }

  void failed(Throwable error) {
    guard.onError(guard.getCurrentTimestamp() - start, guard.getTimestampUnit(), error);
  }

  void abandoned() {
    guard.releasePermission();
  }
}
