package io.github.resilienceomni.store;

import io.github.resilienceomni.internal.util.Require;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Keeps rows for one application, and hands them out in the order in which they changed. A store
 * knows nothing of holds or breakers: it keeps the highest version of each row, and that is all.
 *
 * <p>An instance serves one {@code Omni}, which closes it. Apart from {@link #description}, its
 * methods are called by one thread at a time, and never by a caller's. Each must give up within a
 * few seconds, and connect again by itself after a failure. Exception messages are logged, so they
 * must hold no secret.
 */
public interface StateStore extends AutoCloseable {
  /** The namespace of a store that was given none. */
  String DEFAULT_NAMESPACE = "default";

  /**
   * Returns a namespace, which keeps the applications on one server apart, without the spaces
   * around it.
   *
   * @throws IllegalArgumentException if it is blank, holds a control character or has more than 200
   *     characters
   */
  static String checkedNamespace(String namespace) {
    String name = Require.name("namespace", namespace);
    Require.between("namespace's length", name.length(), 1, 200);
    return name;
  }

  /** Says which store this is, for logs and status pages. It holds no secret. */
  String description();

  /** Whether several nodes use it. If not, all that it holds is this node's. Default: true. */
  default boolean isShared() {
    return true;
  }

  /** How long to wait between two looks for changes. */
  Duration pollInterval();

  /**
   * Takes a bell to ring, from any thread, when there may be changes. It is given once, before the
   * first read. A missed ring delays a change until the next poll. Default: it never rings.
   */
  default void onChange(Runnable bell) {}

  /**
   * Returns the first rows that changed after a position. A row may appear at a position only while
   * no later position has been handed out.
   *
   * @param after a {@link Changes#position}, or 0 for the start
   * @param limit the most rows to return
   */
  Changes read(long after, int limit) throws IOException;

  /**
   * Keeps each row whose id is new or whose version is higher than the stored one, and gives it the
   * next position. The comparison is atomic, and rows take effect in the order given.
   *
   * @param rows rows with different ids
   * @param now the writer's clock in epoch milliseconds, for a store that sets timers of its own
   */
  void write(List<StoredRow> rows, long now) throws IOException;

  /** Drops the rows that have expired by this time, in epoch milliseconds. */
  void purge(long now) throws IOException;

  /** Lets go of its connections and threads. It may be called twice. */
  @Override
  void close();
}
