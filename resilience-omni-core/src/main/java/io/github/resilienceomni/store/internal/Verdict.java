package io.github.resilienceomni.store.internal;

import io.github.resilienceomni.breaker.internal.Counts;
import io.github.resilienceomni.breaker.internal.Standing;
import io.github.resilienceomni.internal.hold.HoldState;
import io.github.resilienceomni.internal.util.Millis;
import java.time.Duration;

/** What a row says of its subject. */
sealed interface Verdict {
  /** How long a trip or a count is remembered when no call comes to settle it. */
  long BREAKER_MEMORY = Duration.ofDays(1).toMillis();

  /** Whether it beats every rival that is not, whatever their ranks. */
  default boolean isManual() {
    return false;
  }

  /** Among rivals, the highest stands. */
  long rank();

  /** From when it is of no more use. */
  long forgetAt();

  /** Until when it stands for more than a guess, which a rival that beats it must respect. */
  default long firmUntil() {
    return Millis.PAST;
  }

  default Verdict withFirmUntil(long time) {
    return this;
  }

  record Held(HoldState state) implements Verdict {
    @Override
    public long firmUntil() {
      return state.guessFrom();
    }

    @Override
    public Verdict withFirmUntil(long time) {
      return new Held(state.firmUntil(time));
    }

    @Override
    public long rank() {
      return state.until();
    }

    @Override
    public long forgetAt() {
      return state.forgetAt();
    }
  }

  record Stands(Standing standing) implements Verdict {
    @Override
    public long firmUntil() {
      return Math.min(standing.guessFrom(), standing.until());
    }

    @Override
    public Verdict withFirmUntil(long time) {
      return new Stands(standing.firmUntil(time));
    }

    @Override
    public boolean isManual() {
      return standing.isManual();
    }

    @Override
    public long rank() {
      return isManual() ? standing.since() : standing.until();
    }

    @Override
    public long forgetAt() {
      return isManual()
          ? Millis.NEVER
          : Millis.plus(Math.max(standing.since(), standing.until()), BREAKER_MEMORY);
    }
  }

  record Counted(Counts counts) implements Verdict {
    @Override
    public long rank() {
      return counts.lastFaultAt();
    }

    @Override
    public long forgetAt() {
      return Millis.plus(counts.lastFaultAt(), BREAKER_MEMORY);
    }
  }

  /** A tombstone, and what put it there. */
  enum Ended implements Verdict {
    /** An operator. Only this reaches what other nodes keep to themselves. */
    RELEASED,
    SUCCEEDED,
    SECRET_REPLACED,
    /** A newer verdict of a node that knew this one. */
    REPLACED;

    @Override
    public long rank() {
      return Millis.PAST;
    }

    @Override
    public long forgetAt() {
      return Millis.PAST;
    }
  }
}
