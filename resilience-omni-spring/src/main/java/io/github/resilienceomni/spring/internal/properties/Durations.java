package io.github.resilienceomni.spring.internal.properties;

import static org.springframework.format.datetime.standard.DurationFormatterUtils.detectAndParse;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spring's three styles of duration, with spaces, units in words and a decimal point allowed. */
public final class Durations {
  private static final String EXPECTED =
      "a duration needs a unit, as in 500ms, 1.5s, 2m, 1h30m, 1d or PT2H";
  private static final Pattern UNIT =
      Pattern.compile(
          "(?<=\\d) *(?:(m)(?:illi)?(s)(?:ec(?:ond)?s?)?|(s)ec(?:ond)?s?|(m)in(?:ute)?s?"
              + "|(h)(?:ou)?rs?|(d)ays?|([a-z]))");
  private static final Pattern DECIMAL = Pattern.compile("(\\d*\\.\\d+)([a-z]+)");

  /** Spring would read 30 as milliseconds, and a lone sign as zero. */
  private static final Pattern HAS_UNIT = Pattern.compile("0|.*[a-z]");

  private Durations() {}

  /** Throws an {@link IllegalArgumentException} that gives examples and not the text. */
  public static Duration parse(String written) {
    String spaced = written.replaceAll("\\h+", " ").strip().toLowerCase(Locale.ROOT);
    String text = UNIT.matcher(spaced).replaceAll("$1$2$3$4$5$6$7");
    if (!HAS_UNIT.matcher(text).matches()) {
      throw new IllegalArgumentException(EXPECTED);
    }
    try {
      Matcher decimal = DECIMAL.matcher(text);
      if (!decimal.matches()) {
        return detectAndParse(text);
      }
      var unit = BigDecimal.valueOf(detectAndParse("1" + decimal.group(2)).toNanos());
      return Duration.ofNanos(unit.multiply(new BigDecimal(decimal.group(1))).longValueExact());
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new IllegalArgumentException(EXPECTED);
    }
  }
}
