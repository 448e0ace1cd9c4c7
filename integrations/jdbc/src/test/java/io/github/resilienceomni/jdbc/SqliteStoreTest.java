package io.github.resilienceomni.jdbc;

import static io.github.resilienceomni.store.support.Node.A;
import static io.github.resilienceomni.store.support.Node.B;
import static io.github.resilienceomni.support.Answers.status;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.store.StateStore;
import io.github.resilienceomni.store.StoreContract;
import io.github.resilienceomni.store.support.Eventually;
import io.github.resilienceomni.store.support.Node;
import io.github.resilienceomni.store.support.Outage;
import io.github.resilienceomni.store.support.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest extends StoreContract {
  static final Path SAMPLE = Path.of("src/test/resources/format-1.sql");

  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void nameFile() {
    file = folder.resolve("state.db");
  }

  @Override
  protected StateStore open() {
    return JdbcStateStore.sqlite(file);
  }

  private static Connection connect(Path database) throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + database);
  }

  private static void execute(Path database, String script) throws SQLException {
    try (Connection connection = connect(database);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(script);
    }
  }

  @Test
  void survivesALockedFile() throws Exception {
    try (Connection other = connect(file)) {
      Outage.survive(
          this::open,
          () -> Sql.execute(other, "BEGIN EXCLUSIVE"),
          () -> Sql.execute(other, "ROLLBACK"));
    }
  }

  @Test
  void aFileThatIsNotOursIsNeverTouched() throws Exception {
    Path database = folder.resolve("orders.db");
    execute(database, "CREATE TABLE orders (id); INSERT INTO orders VALUES (1)");
    Path oneByte = Files.writeString(folder.resolve("byte"), "x");
    Path text = Files.writeString(folder.resolve("notes.txt"), "notes\n".repeat(1000));

    for (Path foreign : List.of(database, oneByte, text)) {
      byte[] before = Files.readAllBytes(foreign);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> JdbcStateStore.sqlite(foreign))
          .withMessageStartingWith(foreign + " is not a resilience-omni database");
      assertThat(foreign).hasBinaryContent(before);
    }
    assertThatIllegalArgumentException().isThrownBy(() -> JdbcStateStore.sqlite(folder));
    assertThat(folder.toFile().list()).hasSize(3);
  }

  @Test
  void aPathUnderAPlainFileNamesThatFile() throws IOException {
    Path plain = Files.writeString(folder.resolve("notes"), "x");

    for (String below : List.of("state.db", "a/b/state.db")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> JdbcStateStore.sqlite(plain.resolve(below)))
          .withMessageStartingWith(plain + " is not a folder");
    }
    assertThat(plain).hasContent("x");
  }

  @Test
  void aForeignFileThatWasLockedAtFirstIsNotTouchedEither() throws Exception {
    execute(file, "CREATE TABLE orders (id)");
    byte[] before = Files.readAllBytes(file);
    StateStore store;
    try (Connection owner = connect(file)) {
      Sql.execute(owner, "BEGIN EXCLUSIVE");
      store = open();
    }

    try (store) {
      assertThatIllegalArgumentException().isThrownBy(() -> store.read(0, 1));
      assertThatIllegalArgumentException().isThrownBy(() -> store.purge(0));
    }
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void tablesOfANewerVersionAreLeftAlone() throws Exception {
    start("one").close();
    execute(file, "UPDATE resilience_omni_schema SET version = 2");
    byte[] before = Files.readAllBytes(file);

    try (StateStore store = open()) {
      assertThatIOException()
          .isThrownBy(() -> store.write(List.of(), 0))
          .withMessageContaining("the tables have version 2, and this program uses version 1");
    }
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void makesFoldersAndTakesAnyFileName() {
    file = folder.resolve("new folder/100% #1?mode=memory&.db");
    Node node = start("one");
    node.hold(A, ofHours(1));

    assertThat(restart(node, "one").admits(A)).isFalse();
    assertThat(file).isNotEmptyFile();
  }

  @Test
  void takesAnEmptyFileAndMakesADeletedOneAgain() throws IOException {
    Files.createFile(file);
    Node node = start("one");
    node.hold(A, ofHours(1));
    node.awaitWritten();

    Files.delete(file);

    Eventually.until("it is noticed", () -> node.status().errorCount() > 0);
    node.awaitWritten();
    assertThat(restart(node, "one").admits(A)).isFalse();
  }

  @Test
  void followsAFileThatWasPutInItsPlace() throws IOException {
    Path backup = folder.resolve("backup.db");
    try (Node earlier = Node.start(clock, "earlier", JdbcStateStore.sqlite(backup))) {
      earlier.hold(B, ofHours(1));
    }
    Node node = start("one");
    node.hold(A, ofHours(1));
    node.awaitWritten();

    Files.move(backup, file, StandardCopyOption.ATOMIC_MOVE);

    Eventually.until("it is merged", () -> !node.admits(B));
    Node next = restart(node, "one");
    assertThat(next.admits(A) || next.admits(B)).isFalse();
  }

  @Test
  void countsComeBackWithoutANodeName() {
    try (var node = new Node(Omni.builder().store(open()).build(), null)) {
      node.fail(A, status(503));
    }
    try (Node node = Node.start(Clock.systemUTC(), "local", open())) {
      assertThat(node.breaker().getStatus().failureCount()).isOne();
    }
  }

  @Test
  void opensTheSampleOfVersionOne() throws Exception {
    execute(file, "PRAGMA application_id = 0x4f4d4e49;" + Files.readString(SAMPLE));

    Sample.verify(open());
  }
}
