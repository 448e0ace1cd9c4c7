package io.github.resilienceomni.spring.internal.properties;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;
import org.springframework.util.ClassUtils;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * YAML reads the names 4.10, 0613 and no as 4.1, 395 and false. Boot remembers the file that they
 * came from, so it is read again as if every key and value were in quotes.
 */
public final class YamlSpellings {
  private YamlSpellings() {}

  /** Returns a copy with each YAML file as it is written. The application's own stays as it is. */
  public static Environment restore(Environment environment) {
    if (!ClassUtils.isPresent("org.yaml.snakeyaml.Yaml", YamlSpellings.class.getClassLoader())) {
      return environment;
    }
    var copy = new AbstractEnvironment() {};
    Map<Resource, Map<Object, Object>> files = new HashMap<>();
    for (PropertySource<?> source : ((ConfigurableEnvironment) environment).getPropertySources()) {
      if (!ConfigurationPropertySources.isAttachedConfigurationPropertySource(source)) {
        copy.getPropertySources().addLast(restore(source, files));
      }
    }
    ConfigurationPropertySources.attach(copy);
    return copy;
  }

  private static PropertySource<?> restore(
      PropertySource<?> source, Map<Resource, Map<Object, Object>> files) {
    if (source instanceof OriginTrackedMapPropertySource document
        && !document.getSource().isEmpty()
        && document.getOrigin(document.getPropertyNames()[0]) instanceof TextResourceOrigin origin
        && origin.getResource() != null
        && !String.valueOf(origin.getResource().getFilename()).endsWith(".properties")
        // Found by its content, so a file that has changed since is not used.
        && files.computeIfAbsent(origin.getResource(), Quoting::documents).get(source.getSource())
            instanceof Map<?, ?> quoted) {
      return new OriginTrackedMapPropertySource(source.getName(), quoted, true);
    }
    return source;
  }

  /** A class apart, since an application may exclude SnakeYAML. */
  private static final class Quoting extends Resolver {
    @Override
    public void addImplicitResolver(Tag tag, Pattern regexp, String first, int limit) {
      if (tag.equals(Tag.MERGE) || tag.equals(Tag.NULL)) {
        super.addImplicitResolver(tag, regexp, first, limit);
      }
    }

    /** Maps the properties that Boot reads from each document to those that it would if quoted. */
    static Map<Object, Object> documents(Resource file) {
      try (InputStream text = file.getInputStream()) {
        var loader = new YamlPropertySourceLoader();
        List<PropertySource<?>> plain = loader.load("plain", file);
        List<PropertySource<?>> quoted = loader.load("quoted", quote(text));
        Map<Object, Object> documents = new HashMap<>();
        for (int i = 0; i < plain.size() && plain.size() == quoted.size(); i++) {
          documents.put(plain.get(i).getSource(), quoted.get(i).getSource());
        }
        return documents;
      } catch (IOException | YAMLException | IllegalStateException unreadable) {
        // Values then refuses the names that may have lost their spelling.
        return Map.of();
      }
    }

    private static Resource quote(InputStream text) {
      var limits = new LoaderOptions();
      limits.setMaxAliasesForCollections(Integer.MAX_VALUE);
      limits.setCodePointLimit(Integer.MAX_VALUE);
      var style = new DumperOptions();
      style.setDefaultScalarStyle(DumperOptions.ScalarStyle.DOUBLE_QUOTED);
      style.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
      var reader =
          new Yaml(
              new SafeConstructor(limits), new Representer(style), style, limits, new Quoting());
      String quoted = new Yaml(style).dumpAll(reader.loadAll(text).iterator());
      return new ByteArrayResource(quoted.getBytes(UTF_8));
    }
  }
}
