package io.github.resilienceomni.sdks.internal;

import org.jspecify.annotations.Nullable;

/** A request's sampling hints, which the client modules fit to the provider of each attempt. */
public record Sampling(@Nullable Double temperature, @Nullable Double topP) {
  /** OpenAI takes a temperature up to 2, and topP beside it. Anthropic would refuse the request. */
  public Sampling forAnthropic() {
    return temperature == null
        ? this
        : new Sampling(temperature > 1 && temperature <= 2 ? 1 : temperature, null);
  }
}
