package io.github.resilienceomni.store.internal;

import org.jspecify.annotations.Nullable;

/**
 * One origin's latest word on one subject.
 *
 * @param origin one run of one node, which alone gives this row new verdicts
 * @param node the node's name if the verdict is its own business; null if it is for all
 * @param version even for a verdict, rising with each; one more for that verdict's tombstone
 */
record Row(
    Subject subject,
    String origin,
    @Nullable String node,
    long version,
    long expiresAt,
    Verdict verdict) {

  Row with(Verdict other) {
    return new Row(subject, origin, node, version, expiresAt, other);
  }

  boolean isEnded() {
    return verdict instanceof Verdict.Ended;
  }

  boolean isLive(long now) {
    return !isEnded() && now < expiresAt;
  }

  boolean isShared() {
    return node == null;
  }
}
