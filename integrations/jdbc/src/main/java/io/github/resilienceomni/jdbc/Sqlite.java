package io.github.resilienceomni.jdbc;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/**
 * One connection to a file of our own. Only SQLite opens that file: closing any other handle on it
 * would drop the process's POSIX locks.
 */
final class Sqlite implements Database {
  private static final Logger LOG = LoggerFactory.getLogger(JdbcStateStore.class);

  /** "OMNI", in the header's field for the application that owns the file. */
  private static final long APPLICATION_ID = 0x4f4d4e49;

  private static final int SMALLEST_DATABASE = 512;
  private static final int BUSY_MILLIS = 1000;

  private final Path file;
  private @Nullable Connection connection;
  private @Nullable Object openFile;

  private Sqlite(Path file) {
    this.file = file;
  }

  static Sqlite at(Path file) {
    var sqlite = new Sqlite(file);
    sqlite.requireFolders();
    if (Files.exists(file)) {
      try (Connection look = sqlite.connect()) {
        sqlite.requireOurs(look);
      } catch (SQLException | IOException forNow) {
        LOG.debug("{} cannot be read yet, and is checked again before any write", file, forNow);
      }
    }
    return sqlite;
  }

  private Connection connect() throws SQLException, IOException {
    // SQLite would take a file of one byte for an empty one, and overwrite it.
    if (Files.exists(file)
        && (!Files.isRegularFile(file)
            || (Files.size(file) > 0 && Files.size(file) < SMALLEST_DATABASE))) {
      throw foreign();
    }
    Path folder = file.getParent();
    if (folder != null && !Files.isDirectory(folder)) {
      requireFolders();
      Files.createDirectories(folder);
    }
    var config = new SQLiteConfig();
    config.setBusyTimeout(BUSY_MILLIS);
    // As a URI, so that a question mark in the name starts no options.
    return config.createConnection("jdbc:sqlite:" + file.toUri());
  }

  private void requireFolders() {
    for (Path above = file.getParent(); above != null; above = above.getParent()) {
      if (Files.exists(above, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(above)) {
        throw new IllegalArgumentException(
            above + " is not a folder, so " + file + " cannot be made; name another file");
      }
    }
  }

  private void requireOurs(Connection candidate) throws SQLException {
    try {
      long usable =
          Sql.number(
              candidate,
              """
              SELECT application_id = ?
                OR (application_id = 0 AND NOT EXISTS (SELECT 1 FROM sqlite_schema))
              FROM pragma_application_id""",
              APPLICATION_ID);
      if (usable == 0) {
        throw foreign();
      }
    } catch (SQLException error) {
      if (error.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code) {
        throw foreign();
      }
      throw error;
    }
  }

  private IllegalArgumentException foreign() {
    return new IllegalArgumentException(
        file + " is not a resilience-omni database, and was left as it is; name another file");
  }

  @Override
  public Duration pollInterval() {
    return Duration.ofMillis(100);
  }

  @Override
  public <T> T transaction(boolean writes, Work<T> work) throws SQLException, IOException {
    try {
      Connection open = open();
      Sql.execute(open, writes ? "BEGIN IMMEDIATE" : "BEGIN");
      T result = work.run(open);
      Sql.execute(open, "COMMIT");
      return result;
    } catch (SQLException | RuntimeException error) {
      // That rolls back, and the next exchange finds a file that was put right meanwhile.
      close();
      throw error;
    }
  }

  private Connection open() throws SQLException, IOException {
    if (connection != null && !identity().equals(openFile)) {
      // SQLite leaves the log of a file that has gone, and would apply it to the next one.
      Sql.execute(connection, "PRAGMA wal_checkpoint(TRUNCATE)");
      throw new SQLException("the file was deleted or replaced, and is opened again");
    }
    if (connection == null) {
      Connection opened = connect();
      connection = opened;
      openFile = identity();
      requireOurs(opened);
      // A commit then survives the process's death without waiting for the disk.
      Sql.execute(opened, "PRAGMA journal_mode = WAL");
      Sql.execute(opened, "PRAGMA synchronous = NORMAL");
      return opened;
    }
    return connection;
  }

  /** Tells the file at the path from another that takes its place, where the system can. */
  private Object identity() {
    try {
      return requireNonNullElse(
          Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
    } catch (IOException missing) {
      return new Object();
    }
  }

  @Override
  public boolean hasTable(Connection open, String name) throws SQLException {
    return Sql.number(open, "SELECT count(*) FROM sqlite_schema WHERE name = ?", name) > 0;
  }

  @Override
  public void claimSchema(Connection open) throws SQLException {
    Sql.execute(open, "PRAGMA application_id = " + APPLICATION_ID);
  }

  @Override
  public void close() {
    Connection open = connection;
    connection = null;
    if (open != null) {
      try {
        open.close();
      } catch (SQLException error) {
        LOG.debug("{} did not close cleanly", file, error);
      }
    }
  }
}
