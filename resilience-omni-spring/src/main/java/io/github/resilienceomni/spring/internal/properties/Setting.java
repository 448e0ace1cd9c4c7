package io.github.resilienceomni.spring.internal.properties;

import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.origin.PropertySourceOrigin;

/**
 * A property's path, which it puts on whatever the builders find wrong with the value. The Spring
 * AI module reports its own settings through it.
 */
public record Setting(String path) {
  public static final Setting ROOT = new Setting(OmniProperties.PREFIX);
  public static final Setting STORE = ROOT.child("store");
  public static final Setting SPRING_AI = ROOT.child("spring-ai");

  private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]*");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[\\w.-]+}");
  private static final Pattern SEPARATORS = Pattern.compile("[-_\\s]");

  /** The property under the name that its source gives it, such as an environment variable's. */
  public static Setting asWritten(ConfigurationProperty property) {
    return new Setting(
        property.getOrigin() instanceof PropertySourceOrigin origin
            ? origin.getPropertyName()
            : property.getName().toString());
  }

  /** Whether Boot keeps this map key as it is without brackets. */
  public static boolean isPlain(String key) {
    return PLAIN_KEY.matcher(key).matches();
  }

  /** The form in which Boot compares names. */
  public static String uniform(String name) {
    return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  public static String bracketAdvice(String key) {
    return "write the name " + key + " in brackets, in YAML as \"[" + key + "]\"";
  }

  public static String dashed(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public Setting child(String name) {
    return new Setting(path + "." + name);
  }

  public Setting key(String key) {
    return isPlain(key) ? child(key) : new Setting(path + "[" + key + "]");
  }

  public Setting item(int index) {
    return new Setting(path + "[" + index + "]");
  }

  public <T> void apply(String name, @Nullable T value, Consumer<T> setter) {
    if (value != null) {
      child(name).requireResolved(value);
      child(name).run(() -> setter.accept(value));
    }
  }

  public <T> T require(String name, @Nullable T value) {
    if (value == null || value.toString().isBlank()) {
      throw child(name).invalid("this setting is required");
    }
    child(name).requireResolved(value);
    return value;
  }

  /** Boot leaves a placeholder that it cannot resolve in the text. */
  void requireResolved(Object value) {
    if (value instanceof String text && PLACEHOLDER.matcher(text).find()) {
      throw unresolved();
    }
  }

  public void run(Runnable step) {
    get(
        () -> {
          step.run();
          return this;
        });
  }

  public <T> T get(Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
  }

  public StartupException unresolved() {
    return invalid("its placeholder has no value");
  }

  /** Unlike Boot's own exceptions it shows no value, since that may be a key. */
  public StartupException invalid(String problem) {
    return new StartupException(path + ": " + problem, "Correct the property " + path + ".");
  }
}
