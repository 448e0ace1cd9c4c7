package io.github.resilienceomni.store.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilienceomni.breaker.internal.Counts;
import io.github.resilienceomni.breaker.internal.Standing;
import io.github.resilienceomni.failure.Failure;
import io.github.resilienceomni.failure.FailureKind;
import io.github.resilienceomni.failure.FailureScope;
import io.github.resilienceomni.internal.hold.HoldKey;
import io.github.resilienceomni.internal.hold.HoldState;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.store.StoredRow;
import io.github.resilienceomni.store.internal.Subject.Topic;
import io.github.resilienceomni.store.internal.Verdict.Ended;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Format version 1, as docs/stores.md describes it. The names of enum constants are part of it. */
final class RowFormat {
  private static final int VERSION = 1;
  private static final int ID_BYTES = 16;

  private RowFormat() {}

  static StoredRow encode(Row row) {
    Fields fields = identity(row);
    String id = id(fields);
    if (row.verdict() instanceof Verdict.Held held) {
      write(held.state(), fields);
    } else if (row.verdict() instanceof Verdict.Stands stands) {
      write(stands.standing(), fields);
    } else if (row.verdict() instanceof Verdict.Counted counted) {
      write(counted.counts(), fields);
    } else if (row.verdict() instanceof Ended ended) {
      fields.put("ended", ended);
    }
    return new StoredRow(id, row.version(), row.expiresAt(), fields.toJson());
  }

  /** Throws an {@link IllegalArgumentException} that says why, if the row is unreadable. */
  static Row decode(StoredRow stored) {
    Fields fields = Fields.parse(stored.body());
    if (fields.number("format") != VERSION) {
      throw new IllegalArgumentException(
          "it has format " + fields.number("format") + ", and this program reads " + VERSION);
    }
    Subject subject = subject(fields);
    String node = fields.has("node") ? common(fields, "node") : null;
    Verdict verdict = verdict(subject.topic(), node != null, fields);
    var row =
        new Row(
            subject, common(fields, "origin"), node, stored.version(), stored.expiresAt(), verdict);
    if (stored.version() < 2 || row.isEnded() != (stored.version() % 2 == 1)) {
      throw new IllegalArgumentException("its version does not fit its body");
    }
    if (!id(identity(row)).equals(stored.id())) {
      throw new IllegalArgumentException("its id does not fit its body");
    }
    return row;
  }

  /** For texts that many rows repeat, so that memory holds them once. */
  private static String common(Fields fields, String name) {
    return fields.text(name).intern();
  }

  private static Fields identity(Row row) {
    Subject subject = row.subject();
    Fields fields =
        new Fields()
            .put("format", VERSION)
            .put("topic", subject.topic())
            .put("provider", subject.provider());
    HoldKey key = subject.hold();
    if (key != null) {
      fields.put("type", key.type()).put("name", key.name()).put("model", key.model());
    }
    return fields.put("origin", row.origin()).put("node", row.node());
  }

  /** A digest, because three names of full length are more than an index takes. */
  private static String id(Fields identity) {
    try {
      byte[] digest =
          MessageDigest.getInstance("SHA-256").digest(identity.toJson().getBytes(US_ASCII));
      return HexFormat.of().formatHex(digest, 0, ID_BYTES);
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private static Subject subject(Fields fields) {
    Topic topic = fields.constant("topic", Topic.class);
    String provider = common(fields, "provider");
    if (topic != Topic.HOLD) {
      return new Subject(topic, provider, null);
    }
    return Subject.of(
        new HoldKey(
            provider,
            fields.constant("type", HoldKey.Type.class),
            fields.text("name"),
            fields.has("model") ? common(fields, "model") : null));
  }

  private static Verdict verdict(Topic topic, boolean unshared, Fields fields) {
    if (fields.has("ended")) {
      return fields.constant("ended", Ended.class);
    }
    return switch (topic) {
      case HOLD -> new Verdict.Held(hold(fields, unshared));
      case BREAKER -> new Verdict.Stands(standing(fields));
      case COUNTS -> new Verdict.Counted(counts(fields));
    };
  }

  private static void write(HoldState hold, Fields fields) {
    fields
        .put("kind", hold.kind())
        .put("reason", hold.reason())
        .put("until", hold.until())
        .put("admitAt", hold.admitAt())
        .put("freshFrom", hold.freshFrom())
        .put("guessFrom", hold.guessFrom())
        .put("forgetAt", hold.forgetAt())
        .put("level", hold.level())
        .put("failures", hold.failures())
        .put("faultsInRow", hold.faultsInRow());
  }

  private static HoldState hold(Fields fields, boolean unshared) {
    return new HoldState(
        fields.constant("kind", FailureKind.class),
        common(fields, "reason"),
        fields.number("until"),
        fields.number("admitAt"),
        fields.number("freshFrom"),
        fields.number(fields.has("guessFrom") ? "guessFrom" : "until"),
        fields.number("forgetAt"),
        fields.count("level"),
        fields.count("failures"),
        fields.count("faultsInRow"),
        unshared,
        null,
        false);
  }

  private static void write(Standing standing, Fields fields) {
    fields
        .put("state", standing.state())
        .put("since", standing.since())
        .put("until", standing.until())
        .put("trips", standing.trips());
    if (standing.guessFrom() != Millis.NEVER) {
      fields.put("guessFrom", standing.guessFrom());
    }
    Failure failure = standing.lastFailure();
    if (failure != null) {
      fields
          .put("kind", failure.kind())
          .put("scope", failure.scope())
          .put("reason", failure.reason());
    }
  }

  private static Standing standing(Fields fields) {
    State state = fields.constant("state", State.class);
    if (state == State.CLOSED || state == State.HALF_OPEN) {
      throw Fields.wrong("state");
    }
    Failure failure =
        fields.has("kind")
            ? new Failure(
                fields.constant("kind", FailureKind.class),
                fields.constant("scope", FailureScope.class),
                Optional.empty(),
                fields.text("reason"))
            : null;
    return new Standing(
        state,
        fields.number("since"),
        fields.number("until"),
        fields.count("trips"),
        fields.has("guessFrom") ? fields.number("guessFrom") : Millis.NEVER,
        failure);
  }

  private static void write(Counts counts, Fields fields) {
    fields.put("faults", counts.faults());
    counts.faultsByKind().forEach((kind, faults) -> fields.put(faultsOf(kind), faults));
    fields.put("lastFaultAt", counts.lastFaultAt()).put("network", counts.network() ? 1 : 0);
    if (counts.degradedUntil() != Millis.PAST) {
      fields.put("degradedUntil", counts.degradedUntil());
    }
  }

  private static Counts counts(Fields fields) {
    Map<FailureKind, Integer> byKind = new EnumMap<>(FailureKind.class);
    for (FailureKind kind : FailureKind.values()) {
      if (fields.has(faultsOf(kind))) {
        byKind.put(kind, fields.count(faultsOf(kind)));
      }
    }
    return new Counts(
        fields.count("faults"),
        byKind,
        fields.number("lastFaultAt"),
        fields.has("degradedUntil") ? fields.number("degradedUntil") : Millis.PAST,
        fields.number("network") != 0);
  }

  private static String faultsOf(FailureKind kind) {
    return "faults." + kind.name().toLowerCase(Locale.ROOT);
  }
}
