package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.provider.Profile;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/**
 * Whether a target still answers some calls. Attempts are judged in the order in which they began,
 * and one that has lasted far longer than its errors do counts as an answer already, which tells of
 * a recovery seconds before the answer does. Guarded by its record's lock.
 */
final class Pulse {
  private static final int OUTCOMES_KEPT = 16;

  private static final int RUNS_KEPT = 4;
  private static final int LONGEST_RUN_LEARNT = 10;

  /** How much of the chance of an answer is left after each fault in a row. */
  private static final double HOPE_PER_FAULT = 0.6;

  private final Deque<Ticket> unjudged = new ArrayDeque<>();
  private final ProviderRecord provider;
  private final ErrorTime errorTime;
  private final Consumer<Ticket> onOutlasted;
  private long lastAlive = -1;
  private long lastFailed = -1;
  private long lastRefused = -1;
  private long aliveAt;
  private int faultsInRow;

  /** The faults between one answer and the next, of late. */
  private double usualRun;

  private double faultRate;

  Pulse(ProviderRecord provider, Consumer<Ticket> onOutlasted) {
    this.provider = provider;
    this.errorTime = provider.errorTime;
    this.onOutlasted = onOutlasted;
  }

  /**
   * In a deep brownout long runs of faults are common, so it takes a longer one to end the beat.
   */
  boolean beats(long now, Profile profile) {
    judge(now);
    return lastAlive > lastRefused
        && Math.max(faultsInRow, provider.faultsInRow()) < profile.openAt() * (1 + usualRun)
        && (!unjudged.isEmpty() || now - aliveAt < Millis.of(profile.resetTimeout()));
  }

  /** Whether an attempt has outlasted most errors, and none has failed since it began. */
  boolean stirs(long now) {
    judge(now);
    Ticket oldest = unjudged.peek();
    return oldest != null
        && oldest.number > lastFailed
        && now - oldest.startedAt > errorTime.most();
  }

  double faultChance(long now) {
    judge(now);
    return 1 - (1 - faultRate) * Math.pow(HOPE_PER_FAULT, faultsInRow);
  }

  void started(Ticket ticket) {
    judge(ticket.startedAt);
    unjudged.add(ticket);
  }

  void answered(Ticket ticket, long now) {
    while (!isJudged(ticket)) {
      Ticket next = unjudged.remove();
      if (next.faulted) {
        fault();
      } else if (next.number == ticket.number) {
        alive(ticket, now);
      }
    }
  }

  void faulted(Ticket ticket) {
    lastFailed = Math.max(lastFailed, ticket.number);
    ticket.faulted = true;
    if (isJudged(ticket) && ticket.number >= lastAlive) {
      fault();
    }
  }

  /** A refusal that lasts, such as that of a revoked key, ends the beat at once. */
  void refused(Ticket ticket) {
    lastFailed = Math.max(lastFailed, ticket.number);
    lastRefused = Math.max(lastRefused, ticket.number);
    drop(ticket);
  }

  /** A rate limit or a cancellation says nothing either way. */
  void drop(Ticket ticket) {
    // Taking it out of the middle would cost a search through all calls in flight.
    ticket.dropped = true;
  }

  private boolean isJudged(Ticket ticket) {
    return unjudged.isEmpty() || ticket.number < unjudged.element().number;
  }

  void judge(long now) {
    for (Ticket next = unjudged.peek(); next != null; next = unjudged.peek()) {
      if (next.faulted) {
        fault();
      } else if (!next.dropped) {
        if (now - next.startedAt <= errorTime.longest()) {
          return;
        }
        alive(next, now);
        provider.showedLife();
        onOutlasted.accept(next);
      }
      unjudged.remove();
    }
  }

  private void fault() {
    faultsInRow++;
    faultRate += (1 - faultRate) / OUTCOMES_KEPT;
  }

  private void alive(Ticket ticket, long now) {
    lastAlive = ticket.number;
    aliveAt = now;
    usualRun += (Math.min(faultsInRow, LONGEST_RUN_LEARNT) - usualRun) / RUNS_KEPT;
    faultsInRow = 0;
    faultRate -= faultRate / OUTCOMES_KEPT;
  }
}
