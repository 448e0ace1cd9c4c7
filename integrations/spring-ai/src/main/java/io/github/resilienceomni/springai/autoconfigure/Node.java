package io.github.resilienceomni.springai.autoconfigure;

import io.github.resilienceomni.spring.internal.properties.Setting;
import io.github.resilienceomni.spring.internal.properties.StartupException;
import io.github.resilienceomni.spring.internal.properties.Values;
import io.github.resilienceomni.spring.internal.properties.YamlSpellings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;

/**
 * A place in the tree of properties. It remembers what was asked for, so that every other property
 * can be refused. Nothing is bound to a bean, which the actuator would list.
 */
final class Node {
  private static final Pattern PUNCTUATION = Pattern.compile("[-_.\\[\\]]");

  final Setting setting;
  private final Environment environment;
  private final Map<String, Node> children = new LinkedHashMap<>();
  private boolean isValue;
  private boolean hasEntries;

  private Node(Environment environment, Setting setting) {
    this.environment = environment;
    this.setting = setting;
  }

  static Node root(Environment environment) {
    return new Node(YamlSpellings.restore(environment), Setting.SPRING_AI);
  }

  /** The form in which all spellings of a name agree, those of environment variables included. */
  static String uniform(String name) {
    return PUNCTUATION.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  Node child(String name) {
    return children.computeIfAbsent(name, unused -> new Node(environment, setting.key(name)));
  }

  /** The value without the spaces around it; empty if it is missing or blank. */
  Optional<String> text() {
    isValue = true;
    return bind(Bindable.of(String.class)).map(this::resolved).filter(value -> !value.isEmpty());
  }

  void ifSet(Consumer<String> setter) {
    text().ifPresent(value -> setting.run(() -> setter.accept(value)));
  }

  List<String> list() {
    isValue = true;
    hasEntries = true;
    return bind(Bindable.listOf(String.class)).orElse(List.of()).stream()
        .map(this::resolved)
        .toList();
  }

  Map<String, String> map() {
    hasEntries = true;
    Map<String, String> entries = new LinkedHashMap<>();
    bind(Bindable.mapOf(String.class, String.class))
        .orElse(Map.of())
        .forEach((name, value) -> entries.put(name, resolved(value)));
    return entries;
  }

  private <T> Optional<T> bind(Bindable<T> type) {
    try {
      return Optional.ofNullable(
          Binder.get(environment)
              .bind(
                  ConfigurationPropertyName.adapt(setting.path(), '.'),
                  type,
                  new Values(environment))
              .orElse(null));
    } catch (BindException e) {
      throw e.getCause() instanceof StartupException ours
          ? ours
          : setting.invalid("expected a " + type.getType().toClass().getSimpleName());
    }
  }

  /** Boot leaves a placeholder as it is, which would then be sent as the key. */
  private String resolved(String value) {
    if (value.contains("${")) {
      throw setting.unresolved();
    }
    return value.strip();
  }

  /** Refuses any property below this one that nobody has asked for. */
  void refuseUnknown() {
    ConfigurationPropertyName top = ConfigurationPropertyName.of(Setting.ROOT.path());
    for (var source : ConfigurationPropertySources.get(environment)) {
      if (source instanceof IterableConfigurationPropertySource names) {
        for (ConfigurationPropertyName name : names.filter(top::isAncestorOf)) {
          ConfigurationProperty property = source.getConfigurationProperty(name);
          String wanted = uniform(name.toString());
          if (property != null && leadsTo(wanted)) {
            requireBrackets(Setting.asWritten(property));
            if (!accepts(wanted, property)) {
              throw unknown(property, wanted);
            }
          }
        }
      }
    }
  }

  /** Without them the name would look like the declared one here, and Boot would not bind it. */
  private void requireBrackets(Setting written) {
    children.forEach(
        (name, child) -> {
          if (!Setting.isPlain(name) && written.path().contains("." + name + ".")) {
            throw written.invalid(Setting.bracketAdvice(name));
          }
          child.requireBrackets(written);
        });
  }

  private boolean leadsTo(String name) {
    return name.startsWith(uniform(setting.path()));
  }

  private boolean accepts(String name, ConfigurationProperty property) {
    if (name.equals(uniform(setting.path()))) {
      return isValue || property.getValue().toString().matches("\\s*|\\{}");
    }
    return hasEntries
        || children.values().stream()
            .anyMatch(child -> child.leadsTo(name) && child.accepts(name, property));
  }

  private StartupException unknown(ConfigurationProperty property, String name) {
    for (Node child : children.values()) {
      if (!child.children.isEmpty() && child.holds(property.getName(), name)) {
        return child.unknown(property, name);
      }
    }
    return Setting.asWritten(property)
        .invalid("no such setting; under " + setting.path() + " there can be " + children.keySet());
  }

  private boolean holds(ConfigurationPropertyName name, String uniform) {
    return uniform.equals(uniform(setting.path()))
        || ConfigurationPropertyName.adapt(setting.path(), '.').isAncestorOf(name);
  }
}
