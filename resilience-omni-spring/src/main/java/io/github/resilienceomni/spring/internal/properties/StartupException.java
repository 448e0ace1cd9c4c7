package io.github.resilienceomni.spring.internal.properties;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Stops start-up, and says what to do. */
public final class StartupException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String action;

  public StartupException(String problem, String action) {
    super(problem);
    this.action = action;
  }

  /** Has Boot print the problem and the action in place of a stack trace. */
  static final class Analyzer extends AbstractFailureAnalyzer<StartupException> {
    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, StartupException cause) {
      return new FailureAnalysis(cause.getMessage(), cause.action, cause);
    }
  }
}
