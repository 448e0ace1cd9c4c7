package io.github.resilienceomni.store.internal;

import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.store.internal.Verdict.Ended;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The merge rule: an observed-remove set of rows.
 *
 * <p>A subject has one row per origin. Only its origin gives a row a new verdict, under a higher
 * version. Any node may end the version that it has seen, and that tombstone sorts between it and
 * the origin's next. Merging keeps the higher version, so order and repetition do not matter, and a
 * release beats exactly the verdicts that it saw. No clock takes part in that. Of a subject's live
 * rows, the best ranked stands, and is no guess for as long as any of them is none.
 *
 * <p>A row's expiry never moves earlier, so a tombstone outlives every version that it beats. The
 * exception is {@link #LONGEST_GUARD}, without which a manual state's tombstone would never go.
 *
 * <p>Callers hold the lock of the subject's layer, so that a layer and the ledger change as one.
 * The ledger's own lock is the innermost, and is never held across I/O or a walk of all rows. No
 * call's work grows with the rows that dead runs have left.
 */
final class Ledger {
  /** Keeps a row for the nodes whose clocks are behind. */
  static final long CLOCK_MARGIN = Duration.ofMinutes(1).toMillis();

  static final long LONGEST_GUARD = Duration.ofDays(90).toMillis();

  private static final Comparator<Row> STRENGTH =
      Comparator.comparing((Row row) -> row.verdict().isManual())
          .thenComparingLong(row -> row.verdict().rank())
          .thenComparing(Row::origin)
          .thenComparing(Row::isShared);

  private record Id(Subject subject, String origin, boolean shared) {
    static Id of(Row row) {
      return new Id(row.subject(), row.origin(), row.isShared());
    }
  }

  private final String origin;
  private final String node;
  private final Map<Id, Entry> entries = new ConcurrentHashMap<>();

  /** The verdicts that bind this node. */
  private final Index binding = new Index();

  /** The verdicts that other nodes keep to themselves. */
  private final Index foreign = new Index();

  private final Backlog backlog = new Backlog();
  private long lastVersion;
  private int audit;
  private boolean restoring = true;

  Ledger(String origin, String node) {
    this.origin = origin;
    this.node = node;
  }

  /** Records this node's verdict in place of those that it knew, or unshared of its own alone. */
  synchronized void put(Subject subject, Verdict verdict, boolean shared, long now) {
    lastVersion += 2;
    long expiresAt = Millis.plus(verdict.forgetAt(), CLOCK_MARGIN);
    Entry known = entries.get(new Id(subject, origin, shared));
    if (known != null) {
      expiresAt = Math.max(expiresAt, guardUntil(known.row, now));
    }
    var row = new Row(subject, origin, shared ? null : node, lastVersion, expiresAt, verdict);
    Entry own = place(row, binding);
    // Ahead of the tombstones, so that no reader finds the subject free in between.
    backlog.add(own);
    for (Entry entry : List.copyOf(binding.of(subject))) {
      if (!entry.equals(own) && (shared || !entry.row.isShared())) {
        end(entry, Ended.REPLACED, now);
      }
    }
  }

  /** Ends the verdicts that this node has seen, and returns whether there were any. */
  synchronized boolean end(Subject subject, Ended cause, long now) {
    List<Entry> seen = new ArrayList<>(binding.of(subject));
    if (cause == Ended.RELEASED) {
      seen.addAll(foreign.of(subject));
    }
    seen.forEach(entry -> end(entry, cause, now));
    return !seen.isEmpty();
  }

  private void end(Entry entry, Ended cause, long now) {
    if (!entry.published) {
      // What nobody else has heard of needs no tombstone, which bounds an outage's backlog.
      forget(entry);
      return;
    }
    Row row = entry.row;
    entry.row =
        new Row(
            row.subject(),
            row.origin(),
            row.node(),
            row.version() + 1,
            guardUntil(row, now),
            cause);
    entry.listIn(null);
    backlog.add(entry);
  }

  private static long guardUntil(Row row, long now) {
    return Math.min(row.expiresAt(), Millis.plus(now, LONGEST_GUARD));
  }

  /**
   * Takes in stored rows of one subject.
   *
   * @return the verdict that stands now, or a tombstone if none does; null if nothing changed
   */
  synchronized @Nullable Verdict merge(Subject subject, List<Row> rows, long now) {
    Row before = strongest(subject, now);
    for (Row row : rows) {
      Entry entry = entries.get(Id.of(row));
      if (entry == null || row.version() > entry.row.version()) {
        boolean binds = row.isShared() || (restoring && node.equals(row.node()));
        entry = place(row, binds ? binding : foreign);
      }
      if (row.version() == entry.row.version()) {
        entry.published = true;
        entry.audit = audit;
        backlog.remove(entry);
      }
    }
    Row after = strongest(subject, now);
    if (after == null) {
      return before == null ? null : Ended.REPLACED;
    }
    return after.equals(before) ? null : after.verdict();
  }

  synchronized @Nullable Verdict standing(Subject subject, long now) {
    Row row = strongest(subject, now);
    return row == null ? null : row.verdict();
  }

  private @Nullable Row strongest(Subject subject, long now) {
    Row best = null;
    long firmUntil = Millis.PAST;
    for (Entry entry : binding.of(subject)) {
      Row row = entry.row;
      if (row.isLive(now)) {
        best = best == null || STRENGTH.compare(row, best) > 0 ? row : best;
        firmUntil = Math.max(firmUntil, row.verdict().firmUntil());
      }
    }
    return best == null ? null : best.with(best.verdict().withFirmUntil(firmUntil));
  }

  private Entry place(Row row, Index index) {
    Entry entry = entries.computeIfAbsent(Id.of(row), id -> new Entry(row));
    entry.row = row;
    entry.listIn(row.isEnded() ? null : index);
    return entry;
  }

  private void forget(Entry entry) {
    entries.remove(Id.of(entry.row));
    entry.listIn(null);
    backlog.remove(entry);
  }

  /** The subjects that have a verdict, some perhaps twice. It takes no lock. */
  Stream<Subject> subjects() {
    return Stream.concat(binding.subjects(), foreign.subjects());
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Takes the lock for one entry at a time, so that no call waits for the whole walk. */
  private void walk(Consumer<Entry> action) {
    for (Id id : entries.keySet()) {
      synchronized (this) {
        Entry entry = entries.get(id);
        if (entry != null) {
          action.accept(entry);
        }
      }
    }
  }

  /** Forgets expired rows, and returns their expiries in order. */
  long[] purge(long now) {
    LongStream.Builder expiries = LongStream.builder();
    walk(
        entry -> {
          if (entry.row.expiresAt() <= now) {
            forget(entry);
            expiries.add(entry.row.expiresAt());
          }
        });
    return expiries.build().sorted().toArray();
  }

  /** The rows to write next. They stay in the backlog until {@link #written}. */
  synchronized List<Row> unwritten(int limit) {
    List<Entry> oldest = backlog.oldest(limit);
    oldest.forEach(entry -> entry.published = true);
    return oldest.stream().map(entry -> entry.row).toList();
  }

  synchronized void written(List<Row> rows) {
    for (Row row : rows) {
      Entry entry = entries.get(Id.of(row));
      if (entry != null) {
        backlog.remove(entry);
        entry.audit = audit;
        if (entry.row.version() != row.version()) {
          backlog.add(entry);
        }
      }
    }
  }

  /** Says that all the store's rows are about to be merged. */
  synchronized void beginAudit() {
    audit++;
  }

  /** Queues whatever the store turned out to lack, be it this node's or another's. */
  void endAudit(long now) {
    walk(
        entry -> {
          if (entry.audit != audit && now < entry.row.expiresAt()) {
            backlog.add(entry);
          }
        });
    synchronized (this) {
      restoring = false;
    }
  }

  synchronized int backlog() {
    return backlog.size();
  }

  synchronized Duration lag() {
    return backlog.lag();
  }
}
