package io.github.resilienceomni.demo;

import io.github.resilienceomni.Omni;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.spring.OmniCustomizer;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.web.servlet.config.annotation.ViewControllerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * The scene in which a Boot application, set up by {@code serve.yml}, meets the script again and
 * again. Waits have their usual length here, so that people can follow a countdown and end it.
 */
final class Server implements Scene {
  private static final String ADDRESS = "127.0.0.1";
  private static final String PAGE = "/actuator/omni/page";

  @EnableAutoConfiguration
  static class Application implements WebMvcConfigurer {
    @Override
    public void addViewControllers(ViewControllerRegistry views) {
      views.addRedirectViewController("/", PAGE);
    }
  }

  private final Stage stage;
  private final PrintStream out;
  private final ConfigurableApplicationContext application;
  private final Providers providers;
  private final Contender contender;
  private final Timeline timeline;
  private final CompletableFuture<Void> end = new CompletableFuture<>();

  /**
   * Starts the application, with its files in this folder.
   *
   * @throws java.net.BindException if the port is taken or forbidden
   */
  Server(Stage stage, PrintStream out, Path folder, int port) throws IOException {
    // Boot would find out too, but seconds later and with a page of log.
    new ServerSocket(port, 0, InetAddress.getAllByName(ADDRESS)[0]).close();
    this.stage = stage;
    this.out = out;
    application = start(stage, folder, port);
    providers = new Providers(stage.clock());
    contender = new OmniContender(application.getBean("chat", Route.class), stage);
    timeline = new Timeline(out, stage.clock().instant());
    application.getBean(Omni.class).onEvent(timeline::tell);
  }

  private static ConfigurableApplicationContext start(Stage stage, Path folder, int port) {
    // Variables meant for other applications must not open an address or reach a real store.
    var environment = new StandardEnvironment();
    environment
        .getPropertySources()
        .remove(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME);
    // Seeded jitter makes one run much like the next.
    OmniCustomizer onTheStagesClock = builder -> builder.clock(stage.clock()).random(new Random(1));
    return new SpringApplicationBuilder(Application.class)
        .environment(environment)
        .properties(
            Map.of(
                "spring.config.location",
                "classpath:serve.yml",
                "server.address",
                ADDRESS,
                "server.port",
                port,
                "demo.folder",
                folder.toString()))
        .initializers(
            context -> context.getBeanFactory().registerSingleton("stageClock", onTheStagesClock))
        .registerShutdownHook(false)
        .run();
  }

  String url() {
    return "http://"
        + ADDRESS
        + ":"
        + application.getEnvironment().getProperty("local.server.port");
  }

  /** The result completes only if a round breaks. */
  @Override
  public CompletableFuture<Void> play() {
    out.printf(
        """

        Status page         %s
        Prometheus metrics  %s

        %d calls a second go to three fake providers, whose failures repeat every %d seconds.
        %s
        Ctrl-C stops it.
        """,
        url() + PAGE,
        url() + "/actuator/prometheus",
        Script.CALLS_PER_SECOND / Script.SPEED_UP,
        Script.LENGTH.toSeconds() * Script.SPEED_UP,
        Timeline.LEGEND);
    playRound();
    return end;
  }

  /** No round refers to another, so each is garbage once it is over. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure goes to the scene's end.
  private void playRound() {
    var round = new Round(stage.clock().instant(), Script.SPEED_UP);
    timeline.announceIncidents(stage, round);
    Traffic.play(stage, round, contender, providers)
        .thenAccept(
            score -> {
              timeline.announce(
                  stage.clock().instant(),
                  "%d of %d calls failed; the providers are mended, and the script starts again"
                      .formatted(score.failedCalls(), score.calls()));
              // Or the revoked key's hold could hide the next round's first incident.
              application
                  .getBean(Omni.class)
                  .secretReplaced(Script.OPENAI_1.provider(), Script.OPENAI_1.connection());
              playRound();
            })
        .exceptionally(
            error -> {
              end.completeExceptionally(error);
              return null;
            });
  }

  @Override
  public void close() {
    application.close();
    providers.close();
  }
}
