package io.github.resilienceomni.spring.internal.actuator;

import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilienceomni.Omni;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.spring.internal.properties.Durations;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.StringUtils;

/**
 * An operator's request. Each reach has an action of its own, so that a forgotten or misspelt
 * parameter cannot widen it from a model to a connection, or from a provider to everything.
 */
record Actions(Omni omni, Subject subject, @Nullable String duration, @Nullable String reason) {
  private static final Logger LOG = LoggerFactory.getLogger(OmniEndpoint.class);

  /** Returns what was done, for people. */
  String perform(String action) {
    try {
      String done = action + " " + apply(action);
      LOG.info("Operator action: {}", done);
      return done;
    } catch (IllegalArgumentException e) {
      throw Refusal.invalid(String.valueOf(e.getMessage()));
    }
  }

  private String apply(String action) {
    if (!action.startsWith("hold")) {
      refuse("duration", duration);
      refuse("reason", reason);
    }
    return switch (action) {
      case "reset-all" -> {
        refuse("provider", subject.provider());
        refuseConnectionAndModel();
        omni.resetAll();
        yield "providers";
      }
      case "reset" -> onProvider(omni::reset);
      case "force-open" -> onBreaker(CircuitBreaker::transitionToForcedOpenState);
      case "close" -> onBreaker(CircuitBreaker::transitionToClosedState);
      case "hold-connection" ->
          onConnection(it -> omni.cooldowns().hold(it.provider(), it.name(), length(), why()));
      case "release-connection" ->
          onConnection(it -> omni.cooldowns().release(it.provider(), it.name()));
      case "hold-model" -> onTarget(it -> omni.lockouts().hold(it, length(), why()));
      case "release-model" -> onTarget(omni.lockouts()::release);
      default ->
          throw Refusal.unknown(
              "action; there are reset, reset-all, force-open, close, hold-connection,"
                  + " release-connection, hold-model and release-model");
    };
  }

  private String onProvider(Consumer<String> change) {
    refuseConnectionAndModel();
    String provider = subject.knownProvider().name();
    change.accept(provider);
    return provider;
  }

  private String onBreaker(Consumer<CircuitBreaker> change) {
    return onProvider(name -> change.accept(omni.circuitBreakers().provider(name)));
  }

  private String onConnection(Consumer<Subject.Known> change) {
    refuse("model", subject.model());
    Subject.Known connection = subject.knownConnection();
    change.accept(connection);
    return connection.toString();
  }

  private String onTarget(Consumer<Target> change) {
    Target target = subject.knownTarget();
    change.accept(target);
    return target.toString();
  }

  private void refuseConnectionAndModel() {
    refuse("connection", subject.connection());
    refuse("model", subject.model());
  }

  /** Ignoring the field would do something other than was asked. */
  private static void refuse(String field, @Nullable String value) {
    if (StringUtils.hasText(value)) {
      throw Refusal.invalid("this action takes no " + field);
    }
  }

  private Duration length() {
    Duration length = Durations.parse(duration == null ? "" : duration);
    if (length.isNegative() || length.isZero()) {
      throw Refusal.invalid("duration must be positive");
    }
    return length;
  }

  private String why() {
    return reason == null || reason.isBlank() ? "held by an operator" : reason;
  }
}
