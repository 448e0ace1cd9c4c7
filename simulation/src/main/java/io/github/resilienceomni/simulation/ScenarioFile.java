package io.github.resilienceomni.simulation;

import io.github.resilienceomni.provider.Profile;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.simulation.Incident.Kind;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a scenario from YAML. */
final class ScenarioFile {
  private static final int MOST_CALLS = 20_000_000;

  private enum Base {
    API_KEY,
    OAUTH,
    LOCAL
  }

  private ScenarioFile() {}

  static Scenario read(Path file, @Nullable Double rate) throws IOException {
    return read(file, rate, Scenario.Aids.ALL);
  }

  /**
   * Reads a file.
   *
   * @param rate replaces the file's rates
   * @param allowed switches off what the file leaves on
   * @throws IllegalArgumentException that names the file, the line and the field
   */
  static Scenario read(Path file, @Nullable Double rate, Scenario.Aids allowed) throws IOException {
    try (Reader reader = new UnicodeReader(Files.newInputStream(file))) {
      return read(reader, rate, allowed);
    } catch (IllegalArgumentException | YAMLException error) {
      throw new IllegalArgumentException(file + ": " + error.getMessage(), error);
    }
  }

  static Scenario read(Reader text, @Nullable Double rate, Scenario.Aids allowed) {
    return scenario(new Yaml().compose(text), rate, allowed);
  }

  private static Scenario scenario(
      @Nullable Node root, @Nullable Double rate, Scenario.Aids allowed) {
    var file =
        new Fields(
            "",
            root,
            "name",
            "rates",
            "duration",
            "latency",
            "nodes",
            "sharedStore",
            "targets",
            "call",
            "profile",
            "steering",
            "lastResort",
            "incidents");
    String name = file.get("name", text -> text);
    long duration = file.get("duration", Values::positiveMillis);
    List<Double> written =
        file.has("rates") ? file.list("rates", Values::positive) : List.of(0.2, 5.0, 200.0);
    List<Double> rates = rate == null ? written : List.of(rate);
    file.check(
        Collections.max(rates) * duration / 1000 <= MOST_CALLS,
        "duration",
        "and rates give more than " + MOST_CALLS + " calls a run");
    file.check(
        Collections.min(rates) * duration / 1000 >= 1, "duration", "and rates give no call a run");

    Map<Integer, List<Target>> tiers = new TreeMap<>();
    Map<Target, String> groups = new LinkedHashMap<>();
    Set<Target> targets = new LinkedHashSet<>();
    List<Fields> entries =
        file.mappings("targets", "provider", "connection", "model", "tier", "quotaGroup");
    for (Fields entry : entries) {
      var target =
          Target.of(
              entry.get("provider", text -> text),
              entry.get("connection", text -> text),
              entry.get("model", text -> text));
      entry.check(targets.add(target), "model", "repeats the target " + target);
      entry.check(
          entry.has("tier") == entries.get(0).has("tier"),
          "tier",
          "must be on every target or on none");
      int tier = entry.get("tier", text -> Values.count(text, 1000), targets.size());
      tiers.computeIfAbsent(tier, key -> new ArrayList<>()).add(target);
      if (entry.has("quotaGroup")) {
        groups.put(target, entry.get("quotaGroup", text -> text));
      }
    }
    return new Scenario(
        name,
        rates,
        duration,
        file.get("latency", Values::positiveMillis, 3_000L),
        file.get("nodes", text -> Values.count(text, 1000), 1),
        file.get("sharedStore", Values::flag, false),
        List.copyOf(tiers.values()),
        groups,
        budget(file),
        profile(file),
        new Scenario.Aids(
            file.get("steering", Values::flag, true) && allowed.steering(),
            file.get("lastResort", Values::flag, true) && allowed.lastResort()),
        incidents(file, targets, duration));
  }

  private static Scenario.Budget budget(Fields file) {
    Fields call =
        file.mapping(
            "call", "maxAttempts", "maxFaults", "maxWait", "retryPause", "timeout", "deadline");
    return new Scenario.Budget(
        call.get("maxAttempts", text -> Values.count(text, 100), 10),
        call.get("maxFaults", text -> Values.count(text, 100), 3),
        call.get("maxWait", Values::millis, 2_000L),
        call.get("retryPause", Values::positiveMillis, 200L),
        call.get("timeout", Values::positiveMillis, 60_000L),
        call.get("deadline", Values::positiveMillis, 150_000L));
  }

  private static Profile profile(Fields file) {
    Fields fields =
        file.mapping(
            "profile",
            "base",
            "degradedAt",
            "openAt",
            "resetTimeout",
            "baseCooldown",
            "maxBackoffSteps");
    Profile base =
        switch (fields.get("base", text -> Values.oneOf(Base.values(), text), Base.API_KEY)) {
          case API_KEY -> Profile.API_KEY;
          case OAUTH -> Profile.OAUTH;
          case LOCAL -> Profile.LOCAL;
        };
    Function<String, Integer> count = text -> Values.count(text, 1000);
    Function<String, Duration> time = text -> Duration.ofMillis(Values.positiveMillis(text));
    int degradedAt = fields.get("degradedAt", count, base.degradedAt());
    int openAt = fields.get("openAt", count, base.openAt());
    fields.check(degradedAt <= openAt, "openAt", "is below degradedAt, which is " + degradedAt);
    return base.toBuilder()
        .degradedAt(degradedAt)
        .openAt(openAt)
        .resetTimeout(fields.get("resetTimeout", time, base.resetTimeout()))
        .baseCooldown(fields.get("baseCooldown", time, base.baseCooldown()))
        .maxBackoffSteps(fields.get("maxBackoffSteps", count, base.maxBackoffSteps()))
        .build();
  }

  private static List<Incident> incidents(Fields file, Set<Target> targets, long duration) {
    return file
        .mappings(
            "incidents",
            "kind",
            "provider",
            "connection",
            "model",
            "from",
            "until",
            "every",
            "lasting",
            "share",
            "answersIn",
            "statesWait",
            "capacity",
            "burst",
            "shared")
        .stream()
        .map(entry -> incident(entry, targets, duration))
        .toList();
  }

  private static Incident incident(Fields entry, Set<Target> targets, long duration) {
    Kind kind = entry.get("kind", text -> Values.oneOf(Kind.values(), text));
    Set<Target> hit = new LinkedHashSet<>(targets);
    narrow(hit, entry, "provider", Target::provider);
    narrow(hit, entry, "connection", Target::connection);
    narrow(hit, entry, "model", Target::model);

    long from = entry.get("from", Values::millis, 0L);
    long until = entry.get("until", Values::millis, Incident.FOR_EVER);
    entry.check(from < duration, "from", "must be before the end of the run");
    entry.check(until > from, "until", "must be after from");
    boolean repeats = entry.has("every") || entry.has("lasting");
    long every = repeats ? entry.get("every", Values::positiveMillis) : Incident.FOR_EVER;
    long lasting = repeats ? entry.get("lasting", Values::positiveMillis) : Incident.FOR_EVER;
    entry.check(lasting <= every, "lasting", "must not be longer than every");
    double share = entry.get("share", Values::percentage, 1.0);
    entry.check(share <= 1, "share", "must be at most 100%");

    boolean limits = kind == Kind.RATE_LIMIT;
    for (String name : List.of("capacity", "burst", "shared")) {
      entry.check(limits || !entry.has(name), name, "is only for the kind rate-limit");
    }
    entry.check(!limits || !entry.has("share"), "share", "is not for a rate-limit; use capacity");
    entry.check(
        limits || kind == Kind.DAILY_QUOTA || kind == Kind.OUTAGE || !entry.has("statesWait"),
        "statesWait",
        "is only for the kinds rate-limit, daily-quota and outage");
    entry.check(
        kind != Kind.HANG || !entry.has("answersIn"),
        "answersIn",
        "is not for a hang; set call.timeout");
    return new Incident(
        kind,
        hit,
        from,
        until,
        every,
        lasting,
        share,
        entry.get("answersIn", Values::positiveMillis, 50L),
        entry.get("statesWait", Values::flag, false),
        limits
            ? new Incident.Limit(
                entry.get("capacity", Values::percentage),
                entry.get("burst", Values::positiveMillis, 10_000L),
                entry.get("shared", Values::flag, false))
            : null);
  }

  private static void narrow(
      Set<Target> targets, Fields entry, String name, Function<Target, String> part) {
    if (entry.has(name)) {
      String wanted = entry.get(name, text -> text);
      targets.removeIf(target -> !part.apply(target).equals(wanted));
      entry.check(!targets.isEmpty(), name, "is '" + wanted + "', which matches no target");
    }
  }
}
