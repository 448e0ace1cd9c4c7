package io.github.resilienceomni.store.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilienceomni.breaker.internal.BreakerJournal;
import io.github.resilienceomni.breaker.internal.BreakerRegistry;
import io.github.resilienceomni.breaker.internal.Counts;
import io.github.resilienceomni.breaker.internal.ProviderBreaker;
import io.github.resilienceomni.breaker.internal.Standing;
import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.store.internal.Verdict.Ended;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the providers' breakers and the ledger in step. */
final class BreakerReplica implements BreakerJournal {
  private final BreakerRegistry breakers;
  private final Ledger ledger;
  private final Runnable writeSoon;

  BreakerReplica(BreakerRegistry breakers, Ledger ledger, Runnable writeSoon) {
    this.breakers = breakers;
    this.ledger = ledger;
    this.writeSoon = writeSoon;
  }

  @Override
  public void moved(String provider, Standing standing, Mover mover, long now) {
    Subject subject = Subject.breaker(provider);
    if (mover == Mover.OPERATOR) {
      ledger.end(Subject.counts(provider), Ended.RELEASED, now);
    }
    if (standing.state() == State.CLOSED) {
      ledger.end(subject, mover == Mover.OPERATOR ? Ended.RELEASED : Ended.SUCCEEDED, now);
    } else {
      ledger.put(subject, new Verdict.Stands(standing), mover != Mover.NETWORK, now);
    }
    writeSoon.run();
  }

  /** Counts can change with every call and no other node needs them, so they wait for a poll. */
  @Override
  public void counted(String provider, @Nullable Counts counts, long now) {
    if (counts == null) {
      ledger.end(Subject.counts(provider), Ended.SUCCEEDED, now);
    } else {
      ledger.put(Subject.counts(provider), new Verdict.Counted(counts), false, now);
    }
  }

  @Override
  public @Nullable Standing standing(String provider, long now) {
    return ledger.standing(Subject.breaker(provider), now) instanceof Verdict.Stands stands
        ? stands.standing()
        : null;
  }

  void adopt(Subject subject, List<Row> rows, long now) {
    ProviderBreaker breaker = breakerFor(subject.provider(), rows, now);
    if (breaker == null) {
      ledger.merge(subject, rows, now);
      return;
    }
    breaker.adopt(
        adoption -> {
          Verdict news = ledger.merge(subject, rows, now);
          if (news == null) {
            return;
          }
          if (subject.topic() == Subject.Topic.COUNTS) {
            adoption.counts(news instanceof Verdict.Counted counted ? counted.counts() : null);
          } else {
            adoption.standing(news instanceof Verdict.Stands stands ? stands.standing() : null);
          }
        });
  }

  /** Makes one for any live row, so that it can be seen and reset from this node. */
  private @Nullable ProviderBreaker breakerFor(String provider, List<Row> rows, long now) {
    if (breakers.find(provider).isEmpty() && rows.stream().noneMatch(row -> row.isLive(now))) {
      return null;
    }
    try {
      return breakers.storedProvider(Require.name("provider", provider));
    } catch (IllegalArgumentException | IllegalStateException notAProviderHere) {
      // Another spelling of a name in use, or the name of a breaker that is not ours.
      return null;
    }
  }
}
