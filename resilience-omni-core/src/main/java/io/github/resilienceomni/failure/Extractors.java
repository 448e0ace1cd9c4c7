package io.github.resilienceomni.failure;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks one classifier's {@link ResponseExtractor}s, and then the installed ones. It never throws.
 */
final class Extractors {
  private static final Logger LOG = LoggerFactory.getLogger(FailureClassifier.class);

  /** A loader that fails to list its resources can fail for ever. */
  private static final int MAX_FAILURES = 100;

  private static final List<ResponseExtractor> INSTALLED =
      load(ResponseExtractor.class.getClassLoader());

  private final List<ResponseExtractor> all;
  private final Warnings warnings;

  Extractors(List<ResponseExtractor> own, Warnings warnings) {
    this.all = Stream.concat(own.stream(), INSTALLED.stream()).toList();
    this.warnings = warnings;
  }

  /** The outermost response in a chain of causes. */
  @Nullable UpstreamException responseIn(List<Throwable> chain) {
    for (Throwable error : chain) {
      UpstreamException response =
          error instanceof UpstreamException own
              ? own
              : firstAnswer(extractor -> extractor.extract(error));
      if (response != null) {
        return response;
      }
    }
    return null;
  }

  /** The outermost verdict on a chain that has no response. */
  @Nullable Failure verdictOn(List<Throwable> chain) {
    for (Throwable error : chain) {
      Failure failure = firstAnswer(extractor -> extractor.classify(error));
      if (failure != null) {
        return failure;
      }
    }
    return null;
  }

  List<Class<?>> resultTypes() {
    List<Class<?>> types = new ArrayList<>();
    for (ResponseExtractor extractor : all) {
      Class<?> type = ask(extractor, ResponseExtractor::resultType);
      if (type != null) {
        types.add(type);
      }
    }
    return types;
  }

  List<ResponseExtractor> of(Object result) {
    return all.stream().filter(extractor -> reads(extractor, result)).toList();
  }

  @Nullable UpstreamException responseInResult(Object result) {
    return firstAnswer(
        extractor -> reads(extractor, result) ? extractor.extractResult(result) : null);
  }

  private boolean reads(ResponseExtractor extractor, Object result) {
    Class<?> type = ask(extractor, ResponseExtractor::resultType);
    return type != null && type.isInstance(result);
  }

  private <T> @Nullable T firstAnswer(Function<ResponseExtractor, @Nullable T> question) {
    for (ResponseExtractor extractor : all) {
      T answer = ask(extractor, question);
      if (answer != null) {
        return answer;
      }
    }
    return null;
  }

  private <T> @Nullable T ask(
      ResponseExtractor extractor, Function<ResponseExtractor, @Nullable T> question) {
    try {
      return question.apply(extractor);
    } catch (NoClassDefFoundError e) {
      warnings.libraryMissing(extractor);
    } catch (Exception | LinkageError e) {
      warnings.skipped(extractor, e);
    }
    return null;
  }

  static List<ResponseExtractor> load(ClassLoader loader) {
    List<ResponseExtractor> found = new ArrayList<>();
    Iterator<ResponseExtractor> providers =
        ServiceLoader.load(ResponseExtractor.class, loader).iterator();
    int failures = 0;
    while (failures < MAX_FAILURES) {
      try {
        if (!providers.hasNext()) {
          break;
        }
        found.add(providers.next());
      } catch (ServiceConfigurationError | LinkageError e) {
        failures++;
        LOG.debug("Skipped a ResponseExtractor that cannot be loaded: {}", e.toString());
      }
    }
    return List.copyOf(found);
  }
}
