package io.github.resilienceomni.failure;

import static java.util.Objects.requireNonNull;

import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a thrown error or a returned response says about the provider, the connection or the
 * model.
 *
 * <p>Thread-safe. Classifying never throws, and reads at most 64 KiB of a body.
 */
public final class FailureClassifier {
  private static final int MAX_CAUSES = 32;
  private static final FailureClassifier DEFAULTS = custom().build();

  private final List<TypedRule<?>> errorRules;
  private final TypedRule<?>[] resultRules;
  private final Subtypes candidates;
  private final Warnings warnings = new Warnings();
  private final Extractors extractors;

  private FailureClassifier(Builder builder) {
    errorRules = List.copyOf(builder.errorRules);
    resultRules = builder.resultRules.toArray(new TypedRule<?>[0]);
    extractors = new Extractors(builder.extractors, warnings);
    List<Class<?>> types = new ArrayList<>(List.of(HttpResponse.class));
    builder.resultRules.forEach(rule -> types.add(rule.type()));
    types.addAll(extractors.resultTypes());
    candidates = new Subtypes(types);
  }

  /** Returns the shared classifier with the built-in rules and the installed extractors. */
  public static FailureClassifier ofDefaults() {
    return DEFAULTS;
  }

  /** Returns a builder for a classifier that asks your rules before the built-in ones. */
  public static Builder custom() {
    return new Builder();
  }

  /**
   * Classifies what a call threw, looking through its causes.
   *
   * @param provider the provider's name, in any letter case. An unknown name is fine
   * @param now the time of the failure, against which reset times are measured
   * @return the verdict; of kind {@code UNKNOWN} if no rule recognises the error
   */
  public Failure classify(String provider, Throwable error, Instant now) {
    Throwable unknown = error;
    try {
      List<Throwable> chain = causesOf(error);
      Failure failure = classifyChain(provider, chain, now);
      if (failure != null) {
        return failure;
      }
      unknown = ExceptionRules.unwrap(chain);
    } catch (RuntimeException e) {
      warnings.skipped(error, e);
    }
    warnings.unknown(unknown);
    return ExceptionRules.failure(FailureKind.UNKNOWN, unknown);
  }

  /**
   * Classifies what a call returned. An {@link HttpResponse} fails by its status, or by an error
   * inside a {@code String} or {@code byte[]} body. Other bodies are never read. A {@link
   * ResponseExtractor} may add other kinds of response.
   *
   * @param provider the provider's name, in any letter case. An unknown name is fine
   * @param now the time of the result, against which reset times are measured
   * @return the verdict, or empty for a success
   */
  public Optional<Failure> classifyResult(String provider, @Nullable Object result, Instant now) {
    if (result == null || !candidates.get(result.getClass())) {
      return Optional.empty();
    }
    for (TypedRule<?> rule : resultRules) {
      Failure failure = ask(rule, provider, result, now);
      if (failure != null) {
        return Optional.of(failure);
      }
    }
    try {
      return Optional.ofNullable(classifyReturned(provider, result, now));
    } catch (RuntimeException e) {
      warnings.skipped(result, e);
      return Optional.empty();
    }
  }

  /**
   * Whether {@link #classifyResult} could find a failure in this result. It allocates nothing, and
   * lets a caller skip reading the clock after a plain success.
   */
  public boolean inspects(@Nullable Object result) {
    return result != null && candidates.get(result.getClass()) && inspectsCandidate(result);
  }

  /**
   * Returns the extractors whose {@link ResponseExtractor#resultType} this result has, in order.
   */
  public List<ResponseExtractor> extractorsOf(@Nullable Object result) {
    return result != null && candidates.get(result.getClass()) ? extractors.of(result) : List.of();
  }

  private boolean inspectsCandidate(Object result) {
    for (TypedRule<?> rule : resultRules) {
      if (rule.type().isInstance(result)) {
        return true;
      }
    }
    return !(result instanceof HttpResponse<?> response)
        || response.statusCode() >= 400
        || Bodies.isReadable(response.body());
  }

  private @Nullable Failure classifyReturned(String provider, Object result, Instant now) {
    if (result instanceof HttpResponse<?> response) {
      int status = response.statusCode();
      String body =
          status >= 400 ? Bodies.text(response.body()) : HiddenErrors.find(response.body());
      return body == null
          ? null
          : classifyResponse(provider, status, response.headers().map(), body, now);
    }
    UpstreamException error = extractors.responseInResult(result);
    return error == null
        ? null
        : classifyResponse(provider, error.status(), error.headers(), error.body(), now);
  }

  private Failure classifyResponse(
      String provider, int status, Map<String, List<String>> headers, String body, Instant now) {
    for (TypedRule<?> rule : errorRules) {
      if (rule.readsResponses()) {
        Failure failure = ask(rule, provider, new UpstreamException(status, headers, body), now);
        if (failure != null) {
          return failure;
        }
      }
    }
    return Responses.classify(provider, status, headers, body, now);
  }

  private @Nullable Failure classifyChain(String provider, List<Throwable> chain, Instant now) {
    UpstreamException response = extractors.responseIn(chain);
    for (TypedRule<?> rule : errorRules) {
      for (Throwable error : chain) {
        Failure failure = ask(rule, provider, error, now);
        if (failure != null) {
          return failure;
        }
      }
      if (response != null && rule.readsResponses() && !chain.contains(response)) {
        Failure failure = ask(rule, provider, response, now);
        if (failure != null) {
          return failure;
        }
      }
    }
    if (response != null) {
      String hidden = response.status() < 400 ? HiddenErrors.find(response.body()) : null;
      String body = hidden == null ? response.body() : hidden;
      return Responses.classify(provider, response.status(), response.headers(), body, now);
    }
    Failure failure = extractors.verdictOn(chain);
    return failure != null ? failure : ExceptionRules.classify(chain);
  }

  private <T> @Nullable Failure ask(
      TypedRule<T> typed, String provider, Object outcome, Instant now) {
    if (!typed.type().isInstance(outcome)) {
      return null;
    }
    try {
      return typed.rule().classify(provider, typed.type().cast(outcome), now).orElse(null);
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      warnings.skipped(typed.rule(), e);
      return null;
    }
  }

  /**
   * The bound also ends a cycle. A cancellation ends the chain too: a deadline or a rejection may
   * keep an earlier attempt's failure as its cause.
   */
  private static List<Throwable> causesOf(Throwable error) {
    List<Throwable> chain = new ArrayList<>(4);
    Throwable next = error;
    while (next != null && chain.size() < MAX_CAUSES) {
      chain.add(next);
      Throwable cause = next.getCause();
      next = cause == null || ExceptionRules.isCancellation(next) ? null : cause;
    }
    return chain;
  }

  private record TypedRule<T>(Class<T> type, FailureRule<? super T> rule) {
    TypedRule {
      requireNonNull(type, "type must not be null");
      requireNonNull(rule, "rule must not be null");
    }

    boolean readsResponses() {
      return type == UpstreamException.class;
    }
  }

  /** Collects rules, which are asked in the order of adding. Not thread-safe. */
  public static final class Builder {
    private final List<TypedRule<?>> errorRules = new ArrayList<>();
    private final List<TypedRule<?>> resultRules = new ArrayList<>();
    private final List<ResponseExtractor> extractors = new ArrayList<>();

    private Builder() {}

    /**
     * Gives a fixed verdict to an exception type and its subclasses, anywhere in a chain of causes.
     *
     * @throws IllegalArgumentException if the scope does not fit the kind
     */
    public Builder exception(
        Class<? extends Throwable> type, FailureKind kind, FailureScope scope) {
      Optional<Failure> failure = Optional.of(Failure.of(kind, scope));
      return errorRule(type, (provider, error, now) -> failure);
    }

    /**
     * Adds a rule for thrown errors of a type, anywhere in a chain of causes. A rule for {@link
     * UpstreamException} sees every error response: thrown, extracted or returned.
     */
    public <E extends Throwable> Builder errorRule(Class<E> type, FailureRule<? super E> rule) {
      errorRules.add(new TypedRule<>(type, rule));
      return this;
    }

    /** Adds a rule for returned results of a type. A null result is always a success. */
    public <T> Builder resultRule(Class<T> type, FailureRule<? super T> rule) {
      resultRules.add(new TypedRule<>(type, rule));
      return this;
    }

    /** Adds an extractor, which is asked before the installed ones. */
    public Builder extractor(ResponseExtractor extractor) {
      extractors.add(requireNonNull(extractor, "extractor must not be null"));
      return this;
    }

    /** Returns the classifier. Later changes to this builder do not reach it. */
    public FailureClassifier build() {
      return new FailureClassifier(this);
    }
  }
}
