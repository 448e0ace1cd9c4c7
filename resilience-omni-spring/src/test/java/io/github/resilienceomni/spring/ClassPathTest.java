package io.github.resilienceomni.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilienceomni.failure.UpstreamException;
import io.github.resilienceomni.route.Route;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Starts an application in a JVM of its own, with fewer jars than the other tests have. */
class ClassPathTest {
  private static final String STARTER =
      "classes|(resilience-omni-[a-z]+|resilience4j-(core|circuitbreaker)|vavr(-match)?"
          + "|slf4j-api|jackson-core|jspecify|spring-boot(-autoconfigure)?|commons-logging"
          + "|spring-(core|jcl|beans|context|aop|expression)|micrometer-(observation|commons)"
          + "|logback-[a-z]+%s)-\\d.*(?<!-tests.jar)";
  private static final String ACTUATOR_ON_TOMCAT =
      "|spring-boot-(actuator.*|health|webmvc|servlet|tomcat|web-server|http-converter|jackson)"
          + "|spring-(web|webmvc)|tomcat-.*|jakarta.annotation-api|jackson-.*";
  private static final Pattern STORE_MODULE = Pattern.compile("integrations.(jdbc|redis).target");

  @TempDir Path directory;

  @Test
  void theStarterAloneIsEnough() throws Exception {
    assertThat(run(List.of(), ""))
        .contains("routed to m", "guarded: hello hello", "rejected: true")
        .doesNotContain("WARN", "ERROR");
    assertThat(directory.resolve("resilience-omni")).doesNotExist();
  }

  @Test
  void theEndpointNeedsNoOtherLibraryAndTheJdbcModuleNoSetting() throws Exception {
    assertThat(run(List.of(), ACTUATOR_ON_TOMCAT + "|store-jdbc|sqlite-jdbc"))
        .contains("\"kind\":\"AUTH\"", "csrf: {}", "DEGRADED")
        .doesNotContain("WARN", "ERROR");
    String file = "io.github.resilienceomni.spring.ClassPathTest%24Main.db";
    assertThat(directory.resolve("resilience-omni").resolve(file)).isNotEmptyFile();
  }

  @Test
  void anOldResilience4jGetsAdvice() throws Exception {
    List<String> old =
        List.of(Path.of("target", "too-old").toAbsolutePath() + File.separator + "*");
    assertThat(run(old, ""))
        .contains("APPLICATION FAILED TO START", "needs Resilience4j 2.4.0", "resilience4j-bom")
        .containsPattern("is version 2\\.[23]\\.0")
        .doesNotContain("NoSuchMethodError", "routed to");
  }

  private String run(List<String> first, String moreJars) throws Exception {
    Pattern wanted = Pattern.compile(STARTER.formatted(moreJars));
    List<String> classPath = new ArrayList<>(first);
    classPath.add(applicationClasses().toString());
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      Matcher store = STORE_MODULE.matcher(entry);
      String name = store.find() ? "store-" + store.group(1) + "-0" : new File(entry).getName();
      if (wanted.matcher(name).matches()) {
        classPath.add(entry);
      }
    }
    Path output = directory.resolve("output.txt");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                String.join(File.pathSeparator, classPath),
                Main.class.getName(),
                "--logging.level.root=warn",
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--management.endpoints.web.exposure.include=omni,health",
                "--management.endpoint.health.show-details=always",
                "--resilience4j.omni.providers.p.connections.c=",
                "--resilience4j.omni.routes.chat.targets[0].provider=p",
                "--resilience4j.omni.routes.chat.targets[0].connection=c",
                "--resilience4j.omni.routes.chat.targets[0].model=m")
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    if (!process.waitFor(3, TimeUnit.MINUTES)) {
      process.destroyForcibly();
      fail("The application did not end: " + Files.readString(output));
    }
    return Files.readString(output);
  }

  /** Copies this file's classes, so that nothing else in the tests' folder can affect the run. */
  private Path applicationClasses() throws Exception {
    Path root = directory.resolve("application");
    for (Class<?> type : ClassPathTest.class.getNestMembers()) {
      String name = type.getName().replace('.', '/') + ".class";
      Path copy = root.resolve(name);
      Files.createDirectories(copy.getParent());
      try (var bytes = type.getResourceAsStream("/" + name)) {
        Files.copy(bytes, copy);
      }
    }
    return root;
  }

  @EnableAutoConfiguration
  static class Main {
    public static void main(String[] args) throws Exception {
      try (var context = SpringApplication.run(Main.class, args)) {
        String model = context.getBean("chat", Route.class).execute(target -> target.model());
        System.out.println("routed to " + model);
        Client client = context.getBean(Client.class);
        System.out.println("guarded: " + client.greet() + " " + client.greetLater().join());
        for (int i = 0; i < 2; i++) {
          try {
            client.ask("m");
          } catch (RuntimeException e) {
            System.out.println("rejected: " + (e instanceof CallNotPermittedException));
          }
        }
        String port = context.getEnvironment().getProperty("local.server.port");
        if (port != null) {
          for (String path : List.of("omni", "omni/csrf", "health")) {
            var url = URI.create("http://127.0.0.1:" + port + "/actuator/" + path).toURL();
            try (var body = url.openStream()) {
              System.out.print(path + ": ");
              body.transferTo(System.out);
            }
          }
        }
      }
    }

    @Bean
    Client client() {
      return new Client();
    }
  }

  static class Client {
    @OmniGuard(provider = "p", connection = "c", model = "m")
    public String greet() {
      return "hello";
    }

    @OmniGuard(provider = "p", connection = "c", model = "m")
    public CompletableFuture<String> greetLater() {
      return CompletableFuture.completedFuture("hello");
    }

    @OmniGuard(provider = "p", connection = "c", model = "#model")
    public String ask(String model) {
      throw new IllegalStateException(new UpstreamException(401, null, null));
    }
  }
}
