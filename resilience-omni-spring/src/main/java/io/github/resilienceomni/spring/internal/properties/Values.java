package io.github.resilienceomni.spring.internal.properties;

import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.util.ClassUtils;

/** Reads single values where Boot would change them silently, or refuse them with no example. */
public class Values implements BindHandler {
  private final PlaceholdersResolver resolver;

  public Values(Environment environment) {
    this.resolver = new PropertySourcesPlaceholdersResolver(environment);
  }

  @Override
  public @Nullable Object onSuccess(
      ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
    if (result instanceof String && mayHaveLostSpelling(context.getConfigurationProperty())) {
      throw new Setting(name.toString())
          .invalid("this was read as a number or boolean, which may change it; put it in quotes");
    }
    return result instanceof Duration || result instanceof Integer
        ? read(name, result.getClass(), context)
        : result;
  }

  @Override
  public @Nullable Object onFailure(
      ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error)
      throws Exception {
    Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(target.getType().toClass());
    boolean isSingle =
        type == Duration.class || type.isEnum() || ClassUtils.isPrimitiveWrapper(type);
    if (isSingle && error instanceof ConversionException) {
      return read(name, type, context);
    }
    throw error;
  }

  /** True only of a source that {@link YamlSpellings} cannot read again, such as a server's. */
  private static boolean mayHaveLostSpelling(ConfigurationProperty property) {
    Object value = property.getValue();
    // JSON has one spelling for a whole number or a boolean.
    boolean isJson =
        property.getSource() != null
            && property.getSource().getUnderlyingSource() instanceof PropertySource<?> source
            && source.getName().equals("spring.application.json");
    return isJson ? value instanceof Double : value instanceof Number || value instanceof Boolean;
  }

  private @Nullable Object read(
      ConfigurationPropertyName name, Class<?> type, BindContext context) {
    var at = new Setting(name.toString());
    Object value = context.getConfigurationProperty().getValue();
    String text = String.valueOf(resolver.resolvePlaceholders(value)).strip();
    if (text.isEmpty()) {
      return null;
    }
    at.requireResolved(text);
    if (type == Duration.class) {
      return at.get(() -> Durations.parse(text));
    }
    if (type == Integer.class) {
      return wholeNumber(at, text);
    }
    if (type.getEnumConstants() instanceof Enum<?>[] constants) {
      throw at.invalid("expected one of " + Arrays.stream(constants).map(Setting::dashed).toList());
    }
    throw at.invalid(
        type == Boolean.class ? "expected true or false" : "expected a number, as in 1.5");
  }

  /** A rate of 1.0 may mean 1% or 100%, so no decimal point is taken. */
  private static int wholeNumber(Setting at, String text) {
    boolean isRate = at.path().endsWith("-rate");
    try {
      return Integer.parseInt(text.replaceAll(isRate ? " *%$" : "_", ""));
    } catch (NumberFormatException e) {
      throw at.invalid(
          isRate ? "expected a whole percentage, as in 30 or 30%" : "expected a whole number");
    }
  }
}
