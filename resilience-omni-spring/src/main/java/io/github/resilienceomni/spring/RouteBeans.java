package io.github.resilienceomni.spring;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.spring.internal.properties.OmniProperties;
import io.github.resilienceomni.spring.internal.properties.PropertiesLoader;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Registers a bean for each route in the properties, unless the application has its own. */
final class RouteBeans implements ImportBeanDefinitionRegistrar {
  private final Environment environment;
  private final BeanFactory beans;
  private final ClassLoader loader;

  RouteBeans(Environment environment, BeanFactory beans, ClassLoader loader) {
    this.environment = environment;
    this.beans = beans;
    this.loader = loader;
  }

  @Override
  public void registerBeanDefinitions(AnnotationMetadata source, BeanDefinitionRegistry registry) {
    for (String name : PropertiesLoader.load(environment, loader).routes().keySet()) {
      if (!registry.isBeanNameInUse(name)) {
        registry.registerBeanDefinition(name, definition(name));
      } else if (!beans.isTypeMatch(name, Route.class)) {
        throw RouteFactory.path(name)
            .invalid("a route is a bean of its name, but another bean has it; rename one of them");
      }
    }
  }

  private static RootBeanDefinition definition(String name) {
    var definition = new RootBeanDefinition(RouteBeans.class);
    definition.setTargetType(Route.class);
    definition.setFactoryMethodName("route");
    definition.getConstructorArgumentValues().addIndexedArgumentValue(0, name);
    definition.setAutowireMode(AbstractBeanDefinition.AUTOWIRE_CONSTRUCTOR);
    definition.setLazyInit(false);
    return definition;
  }

  static boolean isOurs(ConfigurableListableBeanFactory beans, String name) {
    return beans.containsBeanDefinition(name)
        && RouteBeans.class.getName().equals(beans.getBeanDefinition(name).getBeanClassName());
  }

  /** The starter's {@code Omni} comes with its routes; the application's own gets them here. */
  static Route route(String name, Omni omni, OmniProperties properties) {
    Route route = omni.routes().get(name);
    return route != null ? route : new RouteFactory(omni, properties).build(name);
  }
}
