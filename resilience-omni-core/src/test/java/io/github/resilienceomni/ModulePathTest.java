package io.github.resilienceomni;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs a user's module against core's. */
class ModulePathTest {
  private static final Path CORE = Path.of("target", "classes").toAbsolutePath();
  private static final String DEPENDENCY =
      "(resilience4j-(core|circuitbreaker)|vavr(-match)?|slf4j-api|jackson-core|jspecify)-\\d.*";
  private static final String MODULE =
      """
      module app {
        requires io.github.resilienceomni;
        provides io.github.resilienceomni.failure.ResponseExtractor with app.Main;
      }
      """;
  private static final String PROGRAM =
      """
      package app;

      import io.github.resilienceomni.Omni;
      import io.github.resilienceomni.failure.ResponseExtractor;
      import io.github.resilienceomni.failure.UpstreamException;
      import io.github.resilienceomni.provider.Target;
      import io.vavr.control.Try;
      import java.util.List;

      public class Main implements ResponseExtractor {
        @Override
        public UpstreamException extract(Throwable error) {
          return new UpstreamException(400, null, "{\\"error\\":{\\"code\\":\\"invalid_api_key\\"}}");
        }

        public static void main(String[] args) {
          Target dead = Target.of("p", "dead", "m");
          try (Omni omni = Omni.builder().build()) {
            Try<String> answer =
                omni.route(List.of(dead, Target.of("p", "live", "m")))
                    .executeTry(
                        it -> it == dead ? Try.failure(new Exception()) : Try.success("served"));
            System.out.println(answer.get() + ", " + omni.guard(dead).getState());
          }
        }
      }
      """;

  @TempDir Path directory;

  @Test
  void everyPackageIsExportedUnlessItIsInternal() {
    ModuleDescriptor core = ModuleFinder.of(CORE).findAll().iterator().next().descriptor();
    assertThat(core.exports())
        .map(ModuleDescriptor.Exports::source)
        .containsExactlyInAnyOrderElementsOf(
            core.packages().stream().filter(name -> !name.contains(".internal")).toList());
  }

  @Test
  void aProgramNeedsToRequireOnlyCoreAndMayProvideAnExtractor() throws Exception {
    assertThat(compile(PROGRAM)).isEmpty();
    Path output = directory.resolve("output.txt");
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--module-path=" + directory.resolve("app") + File.pathSeparator + modulePath(),
                "--module=app/app.Main")
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(java.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      java.destroyForcibly();
    }
    assertThat(Files.readString(output)).contains("served, OPEN");
  }

  @Test
  void aProgramCannotImportAnInternalPackage() throws Exception {
    String prying = "package app; import io.github.resilienceomni.internal.util.Require;";
    assertThat(compile(PROGRAM.replace("package app;", prying)))
        .contains("not.def.access.not.exported", "io.github.resilienceomni.internal.util");
  }

  /** Returns the compiler's complaints, as keys that no locale changes. */
  private String compile(String program) throws Exception {
    var complaints = new StringWriter();
    var writer = new PrintWriter(complaints, true);
    ToolProvider.findFirst("javac")
        .orElseThrow()
        .run(
            writer,
            writer,
            "-XDrawDiagnostics",
            // By default it would be this JVM's, which has core a second time.
            "--class-path=" + directory,
            "--module-path=" + modulePath(),
            "-d",
            directory.resolve("app").toString(),
            Files.writeString(directory.resolve("module-info.java"), MODULE).toString(),
            Files.writeString(directory.resolve("Main.java"), program).toString());
    return complaints.toString();
  }

  private static String modulePath() {
    Stream<String> jars =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> new File(entry).getName().matches(DEPENDENCY));
    return Stream.concat(Stream.of(CORE.toString()), jars)
        .collect(Collectors.joining(File.pathSeparator));
  }
}
