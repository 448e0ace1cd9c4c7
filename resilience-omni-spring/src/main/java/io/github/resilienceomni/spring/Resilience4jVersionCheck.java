package io.github.resilienceomni.spring;

import io.github.resilienceomni.spring.internal.properties.StartupException;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Stops start-up with advice, before an old Resilience4j does so with a NoSuchMethodError. */
final class Resilience4jVersionCheck
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  private static final Pattern TOO_OLD = Pattern.compile("([01]|2\\.[0-3])\\..*");
  private static final List<String> ONE_CLASS_PER_JAR =
      List.of(
          "io.github.resilience4j.circuitbreaker.CircuitBreaker",
          "io.github.resilience4j.core.Registry",
          "io.github.resilience4j.common.CompositeCustomizer");

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    ClassLoader loader = context.getClassLoader();
    for (String name : ONE_CLASS_PER_JAR) {
      if (ClassUtils.isPresent(name, loader)) {
        check(ClassUtils.resolveClassName(name, loader).getPackage());
      }
    }
  }

  private static void check(Package jar) {
    // In a shaded jar the manifest is the application's, and says nothing about Resilience4j.
    boolean isOwnManifest = String.valueOf(jar.getImplementationTitle()).startsWith("resilience4j");
    String version = String.valueOf(jar.getImplementationVersion());
    if (isOwnManifest && TOO_OLD.matcher(version).matches()) {
      throw new StartupException(
          "resilience-omni needs Resilience4j 2.4.0 or later, but "
              + jar.getName()
              + " is version "
              + version
              + ". Older Spring Cloud BOMs pin such a version.",
          "In Maven, import io.github.resilience4j:resilience4j-bom:2.4.0 in dependencyManagement,"
              + " above spring-cloud-dependencies. In Gradle, add it as an enforcedPlatform. Remove"
              + " older versions from your own Resilience4j dependencies.");
    }
  }
}
