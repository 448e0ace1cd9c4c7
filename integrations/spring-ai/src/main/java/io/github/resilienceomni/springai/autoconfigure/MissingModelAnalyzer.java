package io.github.resilienceomni.springai.autoconfigure;

import io.github.resilienceomni.spring.internal.properties.Setting;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.Order;

/** Names the setting that makes a missing model bean. It goes before Boot's general advice. */
@Order(0)
final class MissingModelAnalyzer extends AbstractFailureAnalyzer<NoSuchBeanDefinitionException> {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "org.springframework.ai.chat.model.ChatModel", ModelBeans.CHAT_ROUTES,
          "org.springframework.ai.chat.model.StreamingChatModel", ModelBeans.CHAT_ROUTES,
          "org.springframework.ai.embedding.EmbeddingModel", ModelBeans.EMBEDDING_ROUTES);

  @Override
  protected @Nullable FailureAnalysis analyze(
      Throwable rootFailure, NoSuchBeanDefinitionException cause) {
    ResolvableType type = cause.getResolvableType();
    String setting = type == null ? null : SETTINGS.get(type.toClass().getName());
    if (setting == null || cause.getNumberOfBeansFound() > 0) {
      return null;
    }
    return new FailureAnalysis(
        cause.getMessage(),
        "To make such a bean of a route, name the route in %s.%s."
            .formatted(Setting.SPRING_AI.path(), setting),
        cause);
  }
}
