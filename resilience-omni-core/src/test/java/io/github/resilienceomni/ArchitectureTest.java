package io.github.resilienceomni;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "io.github.resilienceomni";

  /** From the front door down. A package uses only those on later lines. */
  private static final List<List<String>> LEVELS =
      List.of(
          List.of(""),
          List.of(".route..", ".store.."),
          List.of(".guard..", ".token.."),
          List.of(".breaker..", ".cooldown..", ".lockout.."),
          List.of(".internal.hold"),
          List.of(".internal.context"),
          List.of(".health"),
          List.of(".provider"),
          List.of(".failure.."),
          List.of(".internal.util"));

  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/testkit/"))
          .importPackages(ROOT);

  @Test
  void packagesDependOneWay() {
    List<String> notBelow = new ArrayList<>();
    for (List<String> level : LEVELS) {
      level.forEach(name -> notBelow.add(ROOT + name));
      for (String name : level) {
        String[] forbidden =
            notBelow.stream().filter(other -> !other.equals(ROOT + name)).toArray(String[]::new);
        noClasses()
            .that()
            .resideInAPackage(ROOT + name)
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(forbidden)
            .allowEmptyShould(true)
            .check(CORE);
      }
    }
    noClasses().should().resideOutsideOfPackages(notBelow.toArray(String[]::new)).check(CORE);
  }

  @Test
  void noPublicSignatureShowsAnInternalType() {
    List<JavaClass> api =
        CORE.stream().filter(type -> isOffered(type) && !isInternal(type)).toList();
    assertThat(api)
        .isNotEmpty()
        .allSatisfy(
            type ->
                assertThat(shownBy(type).flatMap(shown -> shown.getAllInvolvedRawTypes().stream()))
                    .as(type.getName())
                    .noneMatch(ArchitectureTest::isInternal));
  }

  /** It reads the sources, since those modules are built after this one. */
  @Test
  void noOtherModuleNamesAnInternalPackageOfCore() throws IOException {
    Set<String> internals =
        CORE.stream()
            .filter(ArchitectureTest::isInternal)
            .map(JavaClass::getPackageName)
            .collect(Collectors.toSet());
    try (Stream<Path> files = Files.find(Path.of(".."), 16, (path, file) -> isOthersSource(path))) {
      assertThat(files)
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(internals)
                      .as("used by %s", file)
                      .noneMatch(Files.readString(file)::contains));
    }
  }

  private static boolean isOthersSource(Path file) {
    String path = file.toString().replace(File.separatorChar, '/');
    return path.endsWith(".java")
        && path.contains("/src/main/")
        && !path.startsWith("../resilience-omni-core/");
  }

  private static boolean isInternal(JavaClass type) {
    return type.getPackageName().startsWith(ROOT) && type.getPackageName().contains(".internal");
  }

  private static boolean isOffered(HasModifiers element) {
    return element.getModifiers().contains(JavaModifier.PUBLIC)
        || element.getModifiers().contains(JavaModifier.PROTECTED);
  }

  private static Stream<JavaType> shownBy(JavaClass type) {
    List<JavaType> shown = new ArrayList<>(type.getInterfaces());
    shown.addAll(type.getTypeParameters());
    type.getSuperclass().ifPresent(shown::add);
    type.getFields().stream()
        .filter(ArchitectureTest::isOffered)
        .forEach(field -> shown.add(field.getType()));
    for (JavaCodeUnit member : type.getCodeUnits()) {
      if (isOffered(member)) {
        shown.add(member.getReturnType());
        shown.addAll(member.getParameterTypes());
        shown.addAll(member.getExceptionTypes());
      }
    }
    return shown.stream();
  }
}
