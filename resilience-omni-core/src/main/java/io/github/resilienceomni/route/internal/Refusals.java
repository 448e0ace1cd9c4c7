package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.failure.FailureKind;
import org.jspecify.annotations.Nullable;

/** Tells a rate limit, which passes in seconds, from the other refusals. */
final class Refusals {
  private Refusals() {}

  static boolean lasts(@Nullable FailureKind kind) {
    return kind != null && kind.isRefusal() && kind != FailureKind.RATE_LIMIT;
  }
}
