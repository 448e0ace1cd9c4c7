package io.github.resilienceomni.store.internal;

import io.github.resilienceomni.health.OmniEvent.HoldEnded.Cause;
import io.github.resilienceomni.internal.hold.HoldJournal;
import io.github.resilienceomni.internal.hold.HoldKey;
import io.github.resilienceomni.internal.hold.HoldState;
import io.github.resilienceomni.internal.hold.HoldTable;
import io.github.resilienceomni.store.internal.Verdict.Ended;
import java.util.List;
import java.util.stream.Stream;

/** Keeps the hold table and the ledger in step. Leases and runs of faults are no verdicts. */
final class HoldReplica implements HoldJournal {
  private final HoldTable table;
  private final Ledger ledger;
  private final Runnable writeSoon;

  HoldReplica(HoldTable table, Ledger ledger, Runnable writeSoon) {
    this.table = table;
    this.ledger = ledger;
    this.writeSoon = writeSoon;
  }

  @Override
  public void changed(HoldKey key, HoldState before, HoldState after, Cause cause, long now) {
    if (after.isNewVerdictSince(before)) {
      ledger.put(Subject.of(key), new Verdict.Held(after), !after.mayBeOwnNetwork(), now);
      writeSoon.run();
    } else if (cause == Cause.RELEASED || (cause != Cause.EXPIRED && !after.equals(before))) {
      if (ledger.end(Subject.of(key), tombstone(cause), now)) {
        writeSoon.run();
      }
    }
  }

  @Override
  public Stream<HoldKey> keys() {
    return ledger
        .subjects()
        .filter(subject -> subject.topic() == Subject.Topic.HOLD)
        .map(Subject::key);
  }

  void adopt(Subject subject, List<Row> rows, long now) {
    table.adopt(
        subject.key(),
        now,
        cause(rows),
        local -> {
          Verdict news = ledger.merge(subject, rows, now);
          if (news == null) {
            return local;
          }
          return news instanceof Verdict.Held held ? held.state().learntAt(now) : HoldState.NONE;
        });
  }

  private static Ended tombstone(Cause cause) {
    return switch (cause) {
      case TRIAL_SUCCEEDED -> Ended.SUCCEEDED;
      case SECRET_REPLACED -> Ended.SECRET_REPLACED;
      case RELEASED, EXPIRED -> Ended.RELEASED;
    };
  }

  private static Cause cause(List<Row> rows) {
    Verdict latest = rows.get(rows.size() - 1).verdict();
    if (latest == Ended.SUCCEEDED) {
      return Cause.TRIAL_SUCCEEDED;
    }
    return latest == Ended.SECRET_REPLACED ? Cause.SECRET_REPLACED : Cause.RELEASED;
  }
}
