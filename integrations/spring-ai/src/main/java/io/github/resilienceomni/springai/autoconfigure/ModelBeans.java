package io.github.resilienceomni.springai.autoconfigure;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.springai.OmniChatModel;
import io.github.resilienceomni.springai.OmniEmbeddingModel;
import io.github.resilienceomni.springai.ProviderClients;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Registers a model bean for each chat route and each embedding route. */
final class ModelBeans implements ImportBeanDefinitionRegistrar {
  static final String CHAT_ROUTES = "chat-routes";
  static final String EMBEDDING_ROUTES = "embedding-routes";

  private final Node root;
  private final ConfigurableListableBeanFactory beans;

  ModelBeans(Environment environment, BeanFactory beans) {
    this.root = Node.root(environment);
    this.beans = (ConfigurableListableBeanFactory) beans;
  }

  @Override
  public void registerBeanDefinitions(AnnotationMetadata source, BeanDefinitionRegistry registry) {
    register(registry, CHAT_ROUTES, ChatModel.class, OmniChatModel.class, this::chatModel);
    register(
        registry,
        EMBEDDING_ROUTES,
        EmbeddingModel.class,
        OmniEmbeddingModel.class,
        this::embeddingModel);
  }

  private <T> void register(
      BeanDefinitionRegistry registry,
      String setting,
      Class<? super T> kind,
      Class<T> type,
      Function<String, T> factory) {
    boolean wantsPrimary = !hasPrimary(kind);
    for (String route : root.child(setting).list().stream().distinct().toList()) {
      var definition = new RootBeanDefinition(type, () -> factory.apply(route));
      definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, route));
      definition.setPrimary(wantsPrimary);
      definition.setLazyInit(false);
      registry.registerBeanDefinition(route + type.getSimpleName(), definition);
      wantsPrimary = false;
    }
  }

  private boolean hasPrimary(Class<?> kind) {
    return Arrays.stream(beans.getBeanNamesForType(kind, true, false))
        .filter(beans::containsBeanDefinition)
        .anyMatch(name -> beans.getBeanDefinition(name).isPrimary());
  }

  private OmniChatModel chatModel(String name) {
    ProviderClients clients = beans.getBean(ProviderClients.class);
    return OmniChatModel.of(route(CHAT_ROUTES, name, clients::chatModel), clients::chatModel);
  }

  private OmniEmbeddingModel embeddingModel(String name) {
    ProviderClients clients = beans.getBean(ProviderClients.class);
    Route route = route(EMBEDDING_ROUTES, name, clients::embeddingModel);
    return root.child(EMBEDDING_ROUTES)
        .setting
        .get(() -> OmniEmbeddingModel.of(route, clients::embeddingModel));
  }

  private Route route(String setting, String name, Consumer<Target> lookUp) {
    var named = beans.getBean(Omni.class).routes();
    Route route =
        beans.containsBean(name) && beans.isTypeMatch(name, Route.class)
            ? beans.getBean(name, Route.class)
            : named.get(name);
    if (route == null) {
      throw root.child(setting)
          .setting
          .invalid("there is no route '" + name + "'; there are " + named.keySet());
    }
    for (Target target : route.targets()) {
      ConnectionSettings.node(root, target.provider(), target.connection())
          .setting
          .run(() -> requireModel(lookUp, target, name));
    }
    return route;
  }

  private static void requireModel(Consumer<Target> lookUp, Target target, String route) {
    try {
      lookUp.accept(target);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "route '%s' needs a client or a bean for %s. %s".formatted(route, target, e.getMessage()),
          e);
    }
  }
}
