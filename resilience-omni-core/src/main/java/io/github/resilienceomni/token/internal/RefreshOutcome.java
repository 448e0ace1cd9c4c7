package io.github.resilienceomni.token.internal;

import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureClassifier;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.failure.FailureScope;
import io.github.resilienceomni.failure.UpstreamException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a refresh ended. */
enum RefreshOutcome {
  RENEWED,
  FAILED,
  /** RFC 6749, section 5.2: the refresh token is expired or revoked. */
  INVALID_GRANT;

  private static final Failure REVOKED =
      Failure.of(FailureKind.AUTH, FailureScope.CONNECTION).withReason("invalid_grant");

  /**
   * It finds the response in any client's error or result. The user's own rules are left out: they
   * are about a model's answers, not tokens.
   */
  private static final FailureClassifier READER =
      FailureClassifier.custom()
          .errorRule(UpstreamException.class, (provider, error, now) -> revokedIf(error.body()))
          .errorRule(Throwable.class, (provider, error, now) -> revokedIf(error.getMessage()))
          // Any other error fails the refresh, so none is worth a warning that it is unknown.
          .exception(Throwable.class, FailureKind.UNKNOWN, FailureScope.NONE)
          .build();

  static RefreshOutcome ofError(Throwable error) {
    return of(READER.classify("", error, Instant.EPOCH));
  }

  static RefreshOutcome ofResult(@Nullable Object result) {
    return READER.classifyResult("", result, Instant.EPOCH).map(RefreshOutcome::of).orElse(RENEWED);
  }

  private static RefreshOutcome of(Failure failure) {
    return failure.equals(REVOKED) ? INVALID_GRANT : FAILED;
  }

  private static Optional<Failure> revokedIf(@Nullable String text) {
    return text != null && text.contains(REVOKED.reason())
        ? Optional.of(REVOKED)
        : Optional.empty();
  }
}
