package io.github.resilienceomni.springai;

import io.github.resilienceomni.sdks.internal.Sampling;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.openai.OpenAiChatOptions;

/**
 * Where providers differ over a portable option. It goes by name, since their jars are optional.
 */
final class ProviderRules {
  private static final String OPENAI = "org.springframework.ai.openai.OpenAiChatOptions";
  private static final String ANTHROPIC = "org.springframework.ai.anthropic.AnthropicChatOptions";

  private ProviderRules() {}

  /** Sets the caller's token limit, under whichever of OpenAI's two names either side uses. */
  static void limitTokens(
      ChatOptions.Builder<?> options, OmniChatOptions asked, ChatOptions defaults) {
    Integer completionLimit = null;
    for (ChatOptions own : asked.providerOptions()) {
      Integer limit = completionLimit(own);
      completionLimit = limit == null ? completionLimit : limit;
    }
    Integer limit = completionLimit == null ? asked.getMaxTokens() : completionLimit;
    if (limit == null) {
      return;
    }
    if (is(OPENAI, defaults) && (completionLimit != null || completionLimit(defaults) != null)) {
      ((OpenAiChatOptions.Builder) options).maxCompletionTokens(limit);
    } else {
      options.maxTokens(limit);
    }
  }

  static void fitSampling(ChatOptions.Builder<?> options, ChatOptions defaults) {
    if (is(ANTHROPIC, defaults)) {
      ChatOptions asked = options.build();
      Sampling taken = new Sampling(asked.getTemperature(), asked.getTopP()).forAnthropic();
      options.temperature(taken.temperature());
      options.topP(taken.topP());
    }
  }

  private static @Nullable Integer completionLimit(ChatOptions options) {
    return is(OPENAI, options) ? ((OpenAiChatOptions) options).getMaxCompletionTokens() : null;
  }

  private static boolean is(String type, ChatOptions options) {
    return options.getClass().getName().equals(type);
  }
}
