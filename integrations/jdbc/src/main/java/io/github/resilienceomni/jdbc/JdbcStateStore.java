package io.github.resilienceomni.jdbc;

import static java.util.Objects.requireNonNull;

import io.github.resilienceomni.store.Changes;
import io.github.resilienceomni.store.StateStore;
import io.github.resilienceomni.store.StoredRow;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;

/**
 * A store in a SQL database, for {@code Omni.builder().store(...)}. It creates its own three
 * tables, whose names start with {@code resilience_omni_}. An instance serves one {@code Omni}.
 */
public final class JdbcStateStore implements StateStore {
  private final Database database;
  private final String description;
  private final Tables tables;
  private boolean tablesChecked;

  private JdbcStateStore(Database database, String namespace, String description) {
    this.database = database;
    this.description = description;
    this.tables = new Tables(namespace);
  }

  /**
   * Returns a store in an SQLite file on a local disk. The file and its folders are made if they
   * are missing. A file that is locked or cannot be written is tried again in the background.
   *
   * @throws IllegalArgumentException if the path is a folder, lies under a plain file, or is a file
   *     that this library did not make; that file stays as it is
   */
  public static JdbcStateStore sqlite(Path file) {
    Path absolute = requireNonNull(file, "file must not be null").toAbsolutePath();
    return new JdbcStateStore(Sqlite.at(absolute), DEFAULT_NAMESPACE, "SQLite " + absolute);
  }

  /** As {@link #postgres(DataSource, String)}, with the namespace {@code default}. */
  public static JdbcStateStore postgres(DataSource dataSource) {
    return postgres(dataSource, DEFAULT_NAMESPACE);
  }

  /**
   * Returns a store in PostgreSQL, which every node with the same database and namespace shares. It
   * borrows a connection for each exchange, four times a second when nothing changes, so give it a
   * pool. Closing the store leaves the data source open.
   *
   * @throws IllegalArgumentException if the namespace is blank, holds a control character or has
   *     more than 200 characters
   */
  public static JdbcStateStore postgres(DataSource dataSource, String namespace) {
    String name = StateStore.checkedNamespace(namespace);
    var postgres = new Postgres(requireNonNull(dataSource, "dataSource must not be null"));
    return new JdbcStateStore(postgres, name, "PostgreSQL, namespace " + name);
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public boolean isShared() {
    return database instanceof Postgres;
  }

  @Override
  public Duration pollInterval() {
    return database.pollInterval();
  }

  @Override
  public Changes read(long after, int limit) throws IOException {
    return run(false, connection -> tables.read(connection, after, limit));
  }

  @Override
  public void write(List<StoredRow> rows, long now) throws IOException {
    run(true, connection -> tables.write(connection, rows));
  }

  @Override
  public void purge(long now) throws IOException {
    // Looking takes no lock, and leaves an idle database unwritten.
    while (run(false, connection -> tables.hasExpired(connection, now))) {
      if (run(true, connection -> tables.purgeSome(connection, now)) == 0) {
        return;
      }
    }
  }

  private <T> T run(boolean writes, Database.Work<T> work) throws IOException {
    try {
      if (!tablesChecked) {
        Schema.ensure(database);
        tablesChecked = true;
      }
      return database.transaction(writes, work);
    } catch (SQLException error) {
      tablesChecked = false;
      throw new IOException(error);
    }
  }

  @Override
  public void close() {
    database.close();
  }

  @Override
  public String toString() {
    return description;
  }
}
