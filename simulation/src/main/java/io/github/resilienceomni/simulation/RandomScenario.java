package io.github.resilienceomni.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SplittableRandom;

/** Draws a fleet, its traffic and its incidents, so that nobody chooses what is reported on. */
final class RandomScenario {
  private static final List<String> PROVIDERS = List.of("a", "b", "c");

  private final SplittableRandom dice;
  private final StringBuilder yaml = new StringBuilder();
  private final List<String> troubles = new ArrayList<>();
  private final int providers;
  private final int[] keys;

  private RandomScenario(long seed, int number) {
    this.dice = new SplittableRandom(seed * 1_000_003 + number).split();
    this.providers = oneOf(1, 2, 2, 2, 3);
    this.keys = new int[providers];
    for (int provider = 0; provider < providers; provider++) {
      keys[provider] = provider == 0 ? oneOf(1, 1, 2, 2, 3, 6) : oneOf(1, 1, 2);
    }
  }

  /** The text of a scenario file, which depends on nothing but the two numbers. */
  static String yaml(long seed, int number) {
    return new RandomScenario(seed, number).draw(number);
  }

  private String draw(int number) {
    int latency = oneOf(1, 2, 3, 3, 6, 12);
    int timeout = Math.max(oneOf(30, 60, 120), 10 * latency);
    line("duration: 5m");
    line("rates: [%.2g]", 0.2 * Math.pow(490, dice.nextDouble()));
    line("latency: %ds", latency);
    line(
        "call: {timeout: %ds, deadline: %.0fs, maxAttempts: %d}",
        timeout, timeout * oneOf(0.8, 1.2, 2.5, 2.5, 4.0), oneOf(10, 10, 10, 4, 3));
    int nodes = oneOf(1, 1, 1, 1, 3, 12);
    line("nodes: %d", nodes);
    line("sharedStore: %b", dice.nextBoolean() && nodes > 1);
    targets();
    line("incidents:");
    incident(0);
    if (dice.nextInt(3) == 0) {
      incident(dice.nextInt(providers));
    }
    background();
    line("name: \"%d: %s\"", number, String.join(", ", troubles));
    return yaml.toString();
  }

  private void targets() {
    line("targets:");
    String layout = oneOf("list", "list", "by provider", "one tier");
    int place = 0;
    for (int provider = 0; provider < providers; provider++) {
      for (int key = 1; key <= keys[provider]; key++) {
        place++;
        int tier = layout.equals("list") ? place : layout.equals("one tier") ? 1 : provider + 1;
        line(
            "  - {provider: %s, connection: k%d, model: m, tier: %d}",
            PROVIDERS.get(provider), key, tier);
      }
    }
  }

  private void incident(int provider) {
    String where = "provider: " + PROVIDERS.get(provider);
    int from = dice.nextInt(30, 120);
    String when = format("from: %ds, until: %ds", from, from + dice.nextInt(20, 150));
    String trouble =
        oneOf(
            "outage",
            "outage",
            "brownout",
            "brownout",
            "flapping",
            "hang",
            "rate-limit",
            "rate-limit",
            "rate-limit",
            "unreachable",
            "overloaded-model",
            "refusal");
    String what =
        switch (trouble) {
          case "outage" ->
              format(
                  "kind: outage, answersIn: %dms, statesWait: %b",
                  oneOf(20, 50, 300, 5000), dice.nextInt(8) == 0);
          case "brownout" ->
              format(
                  "kind: outage, share: %d%%, answersIn: %dms",
                  dice.nextInt(10, 85), oneOf(20, 50, 300, 2000));
          case "flapping" -> {
            int lasting = dice.nextInt(3, 25);
            yield format(
                "kind: outage, lasting: %ds, every: %ds", lasting, lasting + dice.nextInt(5, 40));
          }
          case "hang" -> format("kind: hang, share: %d%%", oneOf(100, 100, 50, 20));
          case "rate-limit" -> limit(dice.nextInt(30, 120), keys[provider]);
          case "refusal" ->
              "connection: k1, kind: " + oneOf("daily-quota", "revoked-key", "retired-model");
          default -> "kind: " + trouble;
        };
    troubles.add(trouble);
    line("  - {%s, %s, %s}", what, where, when);
  }

  /** What is there all the time: fallbacks with limits of their own, noise and bad prompts. */
  private void background() {
    for (int provider = 1; provider < providers; provider++) {
      if (dice.nextBoolean()) {
        line(
            "  - {%s, provider: %s}",
            limit(dice.nextInt(40, 150), keys[provider]), PROVIDERS.get(provider));
      }
    }
    if (dice.nextBoolean()) {
      line("  - {kind: outage, share: %s%%}", oneOf("0.1", "0.5", "2"));
    }
    if (dice.nextInt(4) == 0) {
      line("  - {kind: bad-prompts, share: %d%%}", oneOf(2, 10, 60));
    }
  }

  /** A limit with this capacity over all of a provider's keys, in percent of the traffic. */
  private String limit(int capacity, int keyCount) {
    boolean shared = dice.nextInt(4) == 0;
    return format(
        "kind: rate-limit, capacity: %d%%, shared: %b, burst: %ds, statesWait: %b",
        shared ? capacity : capacity / keyCount, shared, oneOf(1, 10, 10, 60), dice.nextBoolean());
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return Objects.requireNonNull(choices[dice.nextInt(choices.length)]);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be one more dependency.
  private void line(String pattern, Object... values) {
    yaml.append(format(pattern, values)).append('\n');
  }

  @SuppressWarnings("AnnotateFormatMethod") // As above.
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
