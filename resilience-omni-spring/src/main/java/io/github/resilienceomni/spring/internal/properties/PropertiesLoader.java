package io.github.resilienceomni.spring.internal.properties;

import io.github.resilienceomni.spring.internal.properties.ProviderProperties.Connection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.convert.ConverterNotFoundException;
import org.springframework.core.env.Environment;

/** Checks and binds the properties. It needs no bean, because route beans are named after them. */
public final class PropertiesLoader extends Values {
  private static final ConfigurationPropertyName STORE =
      ConfigurationPropertyName.of(Setting.STORE.path());

  private final Map<ConfigurationPropertyName, String> spellings;

  private PropertiesLoader(Environment environment, @Nullable ClassLoader loader) {
    super(environment);
    this.spellings = PropertyNames.check(environment, loader);
  }

  public static OmniProperties load(Environment environment, @Nullable ClassLoader loader) {
    Environment written = YamlSpellings.restore(environment);
    var handler = new PropertiesLoader(written, loader);
    try {
      return Binder.get(written)
          .bindOrCreate(OmniProperties.PREFIX, Bindable.of(OmniProperties.class), handler);
    } catch (BindException e) {
      // Boot's report on its wrapper would print the value.
      throw e.getCause() instanceof StartupException ours ? ours : e;
    }
  }

  /** A name with nothing after it, such as {@code key-1:}, declares an entry with no settings. */
  @Override
  public @Nullable Object onFailure(
      ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error)
      throws Exception {
    if (error instanceof ConverterNotFoundException) {
      if (target.getType().toClass().isRecord()) {
        return new Binder(List.of()).bindOrCreate(name, target, BindHandler.DEFAULT);
      }
      if (target.getType().toClass() == Map.class) {
        return Map.of();
      }
    }
    return super.onFailure(name, target, context, error);
  }

  @Override
  public @Nullable Object onSuccess(
      ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
    if (result instanceof String text && text.isBlank() && STORE.isAncestorOf(name)) {
      return null;
    }
    // Boot passes the blank after "key-1:" to a constructor of one text, and misses other sources.
    if (result instanceof Connection) {
      return new Connection(text(name.append("quota-group"), context));
    }
    if (result instanceof StoreProperties.Sqlite) {
      return new StoreProperties.Sqlite(text(name.append("path"), context));
    }
    if (result instanceof StoreProperties.Postgresql) {
      return new StoreProperties.Postgresql(text(name.append("data-source"), context));
    }
    if (result instanceof Map<?, ?> entries) {
      // A variable spells key-1 as KEY1. Boot applies it to key-1, but also makes an entry key1.
      Set<String> echoes =
          entries.keySet().stream()
              .map(Object::toString)
              .filter(key -> Setting.isPlain(key) && !key.equals(Setting.uniform(key)))
              .map(Setting::uniform)
              .filter(echo -> !echo.equals(spellings.get(name.append(echo))))
              .collect(Collectors.toSet());
      entries.keySet().removeIf(echoes::contains);
    }
    return super.onSuccess(name, target, context, result);
  }

  private @Nullable String text(ConfigurationPropertyName name, BindContext context) {
    return context.getBinder().bind(name, Bindable.of(String.class), this).orElse(null);
  }
}
