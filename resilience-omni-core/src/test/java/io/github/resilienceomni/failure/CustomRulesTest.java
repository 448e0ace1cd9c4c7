package io.github.resilienceomni.failure;

import static io.github.resilienceomni.failure.Fixtures.NOW;
import static io.github.resilienceomni.failure.Fixtures.response;
import static io.github.resilienceomni.failure.Fixtures.verdict;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class CustomRulesTest {
  private static final Failure BILLING = Failure.of(FailureKind.BILLING, FailureScope.CONNECTION);

  private final Logger logger = (Logger) LoggerFactory.getLogger(FailureClassifier.class);
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();

  @BeforeEach
  void captureLog() {
    log.start();
    logger.setLevel(Level.WARN);
    logger.addAppender(log);
  }

  @AfterEach
  void releaseLog() {
    logger.detachAppender(log);
    logger.setLevel(null);
  }

  @Test
  void aRuleForResponsesSeesThrownExtractedAndReturnedOnes() {
    FailureClassifier classifier =
        FailureClassifier.custom()
            .extractor(new Installed())
            .errorRule(UpstreamException.class, (provider, error, now) -> Optional.of(BILLING))
            .build();

    assertThat(classifier.classify("p", new UpstreamException(500, null, null), NOW))
        .isEqualTo(BILLING);
    assertThat(classifier.classify("p", new IOException(new ArithmeticException()), NOW))
        .isEqualTo(BILLING);
    assertThat(classifier.classifyResult("p", response(500, ""), NOW)).contains(BILLING);
    assertThat(classifier.classifyResult("p", response(200, ""), NOW)).isEmpty();
  }

  @Test
  void anExtractorCanJudgeAnExceptionWithNoResponse() {
    FailureClassifier classifier = FailureClassifier.custom().extractor(new Installed()).build();

    assertThat(classifier.classify("p", new IOException(new ArrayStoreException()), NOW))
        .isEqualTo(BILLING);
    assertThat(
            verdict(
                classifier.classify(
                    "p", new ArrayStoreException().initCause(new ArithmeticException()), NOW)))
        .isEqualTo("OVERLOADED PROVIDER");
  }

  @Test
  void whatThrowsIsLoggedOnceAndSkipped() {
    FailureClassifier classifier =
        FailureClassifier.custom()
            .errorRule(
                IOException.class,
                (provider, error, now) -> {
                  throw new IllegalStateException("sk-1");
                })
            .resultRule(String.class, (provider, result, now) -> null)
            .extractor(
                error -> {
                  throw new NoClassDefFoundError("absent/Library");
                })
            .build();

    for (int i = 0; i < 3; i++) {
      assertThat(classifier.classify("p", new IOException(), NOW).kind())
          .isEqualTo(FailureKind.NETWORK);
      assertThat(classifier.classifyResult("p", "text", NOW)).isEmpty();
    }
    assertThat(log.list)
        .hasSize(2)
        .allSatisfy(
            event -> {
              assertThat(event.getFormattedMessage()).contains("skipped").doesNotContain("sk-1");
              assertThat(event.getThrowableProxy()).isNull();
            });
  }

  @Test
  void anUnknownClassIsLoggedOnceByName() {
    FailureClassifier classifier = FailureClassifier.custom().build();

    classifier.classify("p", new IllegalStateException("sk-1"), NOW);
    Failure failure =
        classifier.classify("p", new CompletionException(new IllegalStateException("sk-1")), NOW);

    assertThat(failure.reason()).isEqualTo("IllegalStateException");
    assertThat(log.list).hasSize(1);
    assertThat(log.list.get(0).getFormattedMessage())
        .contains("java.lang.IllegalStateException", "custom().exception(")
        .doesNotContain("sk-1");
  }

  @Test
  void anExtractorReadsTheResultsOfItsTypeForAllRules() {
    var statuses =
        new ResponseExtractor() {
          @Override
          public UpstreamException extract(Throwable error) {
            return null;
          }

          @Override
          public Class<?> resultType() {
            return Integer.class;
          }

          @Override
          public UpstreamException extractResult(Object result) {
            return (int) result < 400 ? null : new UpstreamException((int) result, null, null);
          }
        };
    Failure noCredit = Failure.of(FailureKind.BILLING, FailureScope.CONNECTION);
    FailureClassifier classifier =
        FailureClassifier.custom()
            .extractor(statuses)
            .errorRule(
                UpstreamException.class,
                (provider, error, at) -> Optional.of(noCredit).filter(it -> error.status() == 460))
            .build();

    assertThat(classifier.inspects(503)).isTrue();
    assertThat(classifier.inspects("503")).isFalse();
    assertThat(classifier.classifyResult("p", 200, NOW)).isEmpty();
    assertThat(classifier.classifyResult("p", 460, NOW)).hasValue(noCredit);
    assertThat(classifier.classifyResult("p", 503, NOW))
        .map(Failure::kind)
        .hasValue(FailureKind.SERVER_ERROR);
  }

  @Test
  void aWrongRuleFailsWhenItIsGiven() {
    assertThatThrownBy(
            () ->
                FailureClassifier.custom()
                    .exception(IOException.class, FailureKind.AUTH, FailureScope.NONE))
        .hasMessageContaining("does not fit");
    assertThatThrownBy(() -> FailureClassifier.custom().resultRule(String.class, null))
        .hasMessage("rule must not be null");
  }

  @Test
  void anInstalledExtractorThatCannotLoadIsSkipped(@TempDir Path directory) throws IOException {
    Path services = Files.createDirectories(directory.resolve("META-INF/services"));
    Files.write(
        services.resolve(ResponseExtractor.class.getName()),
        List.of("no.such.Extractor", Unlinkable.class.getName(), Installed.class.getName()));

    try (var loader =
        new URLClassLoader(new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
      assertThat(Extractors.load(loader)).singleElement().isInstanceOf(Installed.class);
    }
  }

  public static class Installed implements ResponseExtractor {
    @Override
    public UpstreamException extract(Throwable error) {
      return error instanceof ArithmeticException ? new UpstreamException(529, null, null) : null;
    }

    @Override
    public Failure classify(Throwable error) {
      return error instanceof ArrayStoreException ? BILLING : null;
    }
  }

  public static class Unlinkable extends Installed {
    public Unlinkable() {
      throw new NoClassDefFoundError("absent/Library");
    }
  }
}
