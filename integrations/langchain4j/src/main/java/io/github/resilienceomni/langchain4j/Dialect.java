package io.github.resilienceomni.langchain4j;

import dev.langchain4j.model.ModelProvider;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.request.DefaultChatRequestParameters;
import dev.langchain4j.model.chat.request.ResponseFormat;
import dev.langchain4j.model.chat.request.ResponseFormatType;
import io.github.resilienceomni.sdks.internal.Sampling;
import org.jspecify.annotations.Nullable;

/** What a kind of model would refuse of the common parameters, which would end a failover. */
enum Dialect {
  OPENAI(false, true),
  OPENAI_RESPONSES(false, false),
  ANTHROPIC(true, false),
  OLLAMA(true, false),
  OTHER(true, true);

  private final boolean takesTopK;
  private final boolean takesPenalties;

  Dialect(boolean takesTopK, boolean takesPenalties) {
    this.takesTopK = takesTopK;
    this.takesPenalties = takesPenalties;
  }

  static Dialect of(ChatModel model) {
    return of(model.provider(), model.defaultRequestParameters());
  }

  static Dialect of(StreamingChatModel model) {
    return of(model.provider(), model.defaultRequestParameters());
  }

  private static Dialect of(ModelProvider provider, ChatRequestParameters defaults) {
    if (provider == ModelProvider.OPEN_AI) {
      return defaults.getClass().getName().endsWith("ResponsesChatRequestParameters")
          ? OPENAI_RESPONSES
          : OPENAI;
    }
    if (provider == ModelProvider.ANTHROPIC) {
      return ANTHROPIC;
    }
    return provider == ModelProvider.OLLAMA ? OLLAMA : OTHER;
  }

  /** Whether every kind of model takes what the request needs. */
  static boolean allTake(ChatRequestParameters parameters) {
    return ANTHROPIC.takes(parameters) && OPENAI_RESPONSES.takes(parameters);
  }

  /** Leaving these out would change the answer's form, so such a request must go elsewhere. */
  boolean takes(ChatRequestParameters parameters) {
    ResponseFormat format = parameters.responseFormat();
    return switch (this) {
      case ANTHROPIC ->
          format == null || format.type() != ResponseFormatType.JSON || format.jsonSchema() != null;
      case OPENAI_RESPONSES ->
          parameters.stopSequences() == null || parameters.stopSequences().isEmpty();
      default -> true;
    };
  }

  /**
   * Leaves out or limits the sampling hints that the model would refuse, and keeps a token limit.
   */
  ChatRequestParameters fit(ChatRequestParameters parameters) {
    ChatRequestParameters fitted = parameters;
    if (!takesTopK && parameters.topK() != null) {
      fitted = copy(fitted).topK(null).build();
    }
    if (!takesPenalties
        && (parameters.frequencyPenalty() != null || parameters.presencePenalty() != null)) {
      fitted = copy(fitted).frequencyPenalty(null).presencePenalty(null).build();
    }
    var asked = new Sampling(parameters.temperature(), parameters.topP());
    Sampling taken = this == ANTHROPIC ? asked.forAnthropic() : asked;
    if (!taken.equals(asked)) {
      fitted = copy(fitted).temperature(taken.temperature()).topP(taken.topP()).build();
    }
    Integer limit = this == OPENAI ? null : completionLimit(parameters);
    return limit == null ? fitted : copy(fitted).maxOutputTokens(limit).build();
  }

  /** OpenAI's newer name for the token limit. By reflection, since its module may be absent. */
  private static @Nullable Integer completionLimit(ChatRequestParameters parameters) {
    if (!parameters.getClass().getName().endsWith(".OpenAiChatRequestParameters")) {
      return null;
    }
    try {
      return (Integer) parameters.getClass().getMethod("maxCompletionTokens").invoke(parameters);
    } catch (ReflectiveOperationException gone) {
      return null;
    }
  }

  /** No merge unsets a value, and only a provider's own builder keeps that provider's values. */
  private static DefaultChatRequestParameters.Builder<?> copy(ChatRequestParameters parameters) {
    Object own;
    try {
      own = parameters.getClass().getMethod("builder").invoke(null);
    } catch (ReflectiveOperationException hasNone) {
      own = null;
    }
    return (own instanceof DefaultChatRequestParameters.Builder<?> builder
            ? builder
            : ChatRequestParameters.builder())
        .overrideWith(parameters);
  }
}
