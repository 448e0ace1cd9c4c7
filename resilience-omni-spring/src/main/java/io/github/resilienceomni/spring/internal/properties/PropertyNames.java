package io.github.resilienceomni.spring.internal.properties;

import static org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form.ORIGINAL;

import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.ClassUtils;

/**
 * Checks each property's name against the shape of {@link OmniProperties}. Boot's own check for
 * unknown names skips environment variables, and prints the value, which may be a misplaced key.
 */
final class PropertyNames {
  private static final ConfigurationPropertyName PREFIX =
      ConfigurationPropertyName.of(OmniProperties.PREFIX);
  private static final ConfigurationPropertyName SPRING_AI =
      ConfigurationPropertyName.of(Setting.SPRING_AI.path());
  private static final String SPRING_AI_PACKAGE = "io.github.resilienceomni.springai.package-info";
  private static final Pattern BRACKETED = Pattern.compile("\\[[^]]*]");
  private static final String BRACKETS =
      "name that holds anything but letters, digits, hyphens and underscores goes in brackets,"
          + " in YAML as \"[eu.example/v1]\"";

  private final ConfigurationPropertyName name;
  private final Object value;
  private final Setting written;
  private final boolean isVariable;
  private final Map<ConfigurationPropertyName, String> spellings;

  private PropertyNames(
      ConfigurationProperty property,
      boolean isVariable,
      Map<ConfigurationPropertyName, String> spellings) {
    this.spellings = spellings;
    this.name = property.getName();
    this.value = property.getValue();
    this.isVariable = isVariable;
    this.written = Setting.asWritten(property);
  }

  /** Returns how each name that the user chose is spelt outside environment variables. */
  static Map<ConfigurationPropertyName, String> check(
      Environment environment, @Nullable ClassLoader loader) {
    Map<ConfigurationPropertyName, String> spellings = new HashMap<>();
    boolean hasSpringAi = ClassUtils.isPresent(SPRING_AI_PACKAGE, loader);
    for (var source : ConfigurationPropertySources.get(environment)) {
      if (source instanceof IterableConfigurationPropertySource names) {
        boolean isVariable =
            source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
        for (ConfigurationPropertyName name : names.filter(PREFIX::isAncestorOf)) {
          ConfigurationProperty property = source.getConfigurationProperty(name);
          if (property != null) {
            new PropertyNames(property, isVariable, spellings).check(hasSpringAi);
          }
        }
      }
    }
    return spellings;
  }

  private void check(boolean hasSpringAi) {
    int first = PREFIX.getNumberOfElements();
    if (match(SPRING_AI.getLastElement(ORIGINAL), first) > 0) {
      if (!hasSpringAi) {
        throw written.invalid(
            "this setting needs the dependency io.github.resilience-omni:resilience-omni-spring-ai");
      }
      return;
    }
    // Boot would drop the other characters without a word, and so rename a provider.
    String unbracketed = BRACKETED.matcher(written.path()).replaceAll("").replace(".", "");
    if (!Setting.isPlain(unbracketed)) {
      throw written.invalid("a " + BRACKETS);
    }
    walk(ResolvableType.forClass(OmniProperties.class), first);
  }

  private void walk(ResolvableType type, int index) {
    Class<?> raw = type.toClass();
    boolean isGroup = raw.isRecord() || raw == Map.class || raw == List.class;
    if (index == name.getNumberOfElements()) {
      if (isGroup && !isEmpty(value)) {
        throw written.invalid("this takes no value of its own, but " + contents(raw));
      }
    } else if (raw == Map.class) {
      walkMap(type, index);
    } else if (raw == List.class && name.isNumericIndex(index)) {
      walk(type.getGeneric(0), index + 1);
    } else if (raw.isRecord()) {
      walkRecord(raw, index);
    } else {
      throw written.invalid("expected " + contents(raw) + " before '" + element(index) + "'");
    }
  }

  private void walkMap(ResolvableType type, int index) {
    if (name.isNumericIndex(index) && index + 1 == name.getNumberOfElements() && !isEmpty(value)) {
      throw written.invalid("expected " + contents(Map.class) + ", not a list");
    }
    if (type.getGeneric(0).toClass().getEnumConstants() instanceof Enum<?>[] constants) {
      List<String> keys = Arrays.stream(constants).map(Setting::dashed).toList();
      if (keys.stream().map(Setting::uniform).noneMatch(Setting.uniform(element(index))::equals)) {
        throw written.invalid("'" + element(index) + "' is not one of " + keys);
      }
    } else if (!isVariable) {
      requireBrackets(type.getGeneric(1).toClass(), index);
      requireOneSpelling(index);
    }
    walk(type.getGeneric(1), index + 1);
  }

  /** Boot splits a name at its dots. It ends where one of the entry's settings starts. */
  private void requireBrackets(Class<?> entry, int index) {
    int size = name.getNumberOfElements();
    List<String> parts =
        IntStream.range(index, size)
            .takeWhile(i -> i == index || !isSetting(entry, i))
            .mapToObj(this::element)
            .toList();
    if (parts.size() > 1 && (index + parts.size() < size || isEmpty(value))) {
      throw written.invalid(
          "%s. If the name is only %s, it takes %s"
              .formatted(
                  Setting.bracketAdvice(String.join(".", parts)), element(index), contents(entry)));
    }
  }

  private boolean isSetting(Class<?> type, int index) {
    return Arrays.stream(type.getRecordComponents()).anyMatch(it -> match(it.getName(), index) > 0);
  }

  /** Boot would give the settings of one to both, or drop one. */
  private void requireOneSpelling(int index) {
    String other = spellings.putIfAbsent(name.chop(index + 1), element(index));
    if (other != null && !other.equals(element(index))) {
      throw written.invalid(
          "Boot takes '%s' and '%s' for the same name; spell them alike, or put both in brackets"
              .formatted(other, element(index)));
    }
  }

  private void walkRecord(Class<?> type, int index) {
    for (RecordComponent component : type.getRecordComponents()) {
      int next = match(component.getName(), index);
      if (next > 0) {
        walk(ResolvableType.forType(component.getGenericType()), next);
        return;
      }
    }
    boolean mayBeSplitName = index + 1 < name.getNumberOfElements() && type != OmniProperties.class;
    throw written.invalid(
        "'"
            + element(index)
            + "' is unknown; expected "
            + contents(type)
            + (mayBeSplitName ? ". A " + BRACKETS : ""));
  }

  /** Returns the index after the setting, or 0. A variable may spell open-at as OPEN_AT. */
  private int match(String setting, int index) {
    String wanted = Setting.uniform(setting);
    int end = isVariable ? name.getNumberOfElements() : index + 1;
    StringBuilder joined = new StringBuilder();
    for (int i = index; i < end; i++) {
      if (wanted.contentEquals(joined.append(Setting.uniform(element(i))))) {
        return i + 1;
      }
    }
    return 0;
  }

  private String element(int index) {
    return name.getElement(index, ORIGINAL);
  }

  private static String contents(Class<?> type) {
    if (type.isRecord()) {
      return "the settings "
          + Arrays.stream(type.getRecordComponents())
              .map(component -> DataObjectPropertyName.toDashedForm(component.getName()))
              .toList();
    }
    if (type == Map.class) {
      return "names, each followed by a colon and its settings if it has any";
    }
    return type == List.class ? "a list" : "a single value";
  }

  private static boolean isEmpty(Object value) {
    return (value instanceof Map<?, ?> map && map.isEmpty())
        || (value instanceof Collection<?> list && list.isEmpty())
        || value.toString().isBlank();
  }
}
