package io.github.resilienceomni.springai;

import static io.github.resilienceomni.springai.Rig.ask;
import static io.github.resilienceomni.springai.Rig.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.resilienceomni.provider.Target;
import io.github.resilienceomni.testkit.FakeProvider;
import io.github.resilienceomni.testkit.Reply;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.model.chat.client.autoconfigure.ChatClientAutoConfiguration;
import org.springframework.ai.model.openai.autoconfigure.OpenAiChatAutoConfiguration;
import org.springframework.ai.model.tool.autoconfigure.ToolCallingAutoConfiguration;
import org.springframework.beans.factory.UnsatisfiedDependencyException;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.actuate.context.properties.ConfigurationPropertiesReportEndpoint;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.actuate.env.EnvironmentEndpoint;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import tools.jackson.databind.json.JsonMapper;

class AutoConfigurationTest {
  private static final String ROOT = "resilience4j.omni.spring-ai.";
  private static final String YAML =
      """
      resilience4j.omni:
        providers:
          OpenAI.connections:
            key-1:
          "[eu.example/v1]":
            connections:
              gpu_0:
        routes:
          chat.targets:
            - {provider: OpenAI, connection: key-1, model: gpt-4.1}
          local.targets:
            - {provider: eu.example/v1, connection: gpu_0, model: qwen}
          mixed.targets:
            - {provider: OpenAI, connection: key-1, model: small}
            - {provider: OpenAI, connection: key-1, model: large}
        spring-ai:
          chat-routes: [chat, local]
          providers:
            OpenAI:
              client: openai
              base-url: ${url}
              timeout: 2 m
              headers: {OpenAI-Project: proj_1}
              connections:
                key-1:
                  api-key: ${the.key}
            "[eu.example/v1]":
              client: OpenAI_Compatible
              baseUrl: ${url}/
      """;

  private final FakeProvider provider = FakeProvider.start();

  @AfterEach
  void close() {
    provider.close();
  }

  private ApplicationContextRunner application(String yaml) {
    return Applications.ofOurs(yaml)
        .withPropertyValues("url=" + provider.openAiUrl(), "the.key=sk-secret-1");
  }

  record Models(ChatModel primary, @Qualifier("local") ChatModel local) {}

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void eachChatRouteIsABeanAndTheFirstIsPrimary(String lineEnd) {
    application(YAML.replace("\n", lineEnd))
        .withBean(Models.class)
        .run(
            context -> {
              Models models = context.getBean(Models.class);
              assertThat(ask(models.primary(), false)).isEqualTo("ok");
              assertThat(provider.lastRequest().key()).isEqualTo("sk-secret-1");
              assertThat(provider.lastRequest().header("openai-project")).hasValue("proj_1");

              assertThat(ask(models.local(), true)).isEqualTo("ok");
              assertThat(provider.lastRequest().path()).isEqualTo("/v1/chat/completions");
              assertThat(provider.lastRequest().model()).isEqualTo("qwen");
              assertThat(provider.lastRequest().header("authorization")).isEmpty();
              assertThat(provider.lastRequest().header("openai-project")).isEmpty();
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SPRINGAI_PROVIDERS_OPENAI_CONNECTIONS_KEY1_APIKEY",
        "SPRING_AI_PROVIDERS_OPENAI_CONNECTIONS_KEY_1_API_KEY"
      })
  void anEnvironmentVariableOverridesAKey(String name) {
    var variables =
        new SystemEnvironmentPropertySource(
            "test-systemEnvironment", Map.of("RESILIENCE4J_OMNI_" + name, "sk-variable"));
    application(YAML)
        .withInitializer(
            context -> context.getEnvironment().getPropertySources().addFirst(variables))
        .run(context -> ask(context.getBean(ChatModel.class), false));

    assertThat(provider.lastRequest().key()).isEqualTo("sk-variable");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          api-key: ${the.key} | api-kye: sk-secret-2    | OpenAI.connections.key-1.api-kye  | api-key
          api-key: ${the.key} | sk-secret-2             | OpenAI.connections.key-1          | api-key
          api-key: ${the.key} | api-key: [sk-secret-2]  | OpenAI.connections.key-1.api-key[0] | no such
          api-key: ${the.key} | api-key: ${unset}       | OpenAI.connections.key-1.api-key  | placeholder
          api-key: ${the.key} | api-key: ${unset:}      | OpenAI.connections.key-1.api-key  | required
          api-key: ${the.key} | api-key: sk-secret 2    | OpenAI.connections.key-1.api-key  | space
          api-key: ${the.key} | chat-model: sk-secret-2 | OpenAI.connections.key-1.chat-model | ChatModel
          api-key: ${the.key} | {api-key: a, access-token: b} | OpenAI.connections.key-1    | not both
          api-key: ${the.key} | {api-key: a, chat-model: b}   | OpenAI.connections.key-1    | not both
          client: openai      | client: sk-secret-2     | OpenAI.client                     | anthropic
          client: openai      | client:                 | OpenAI.client                     | anthropic
          timeout: 2 m        | timeout: 30             | OpenAI.timeout                    | unit
          timeout: 2 m        | timeout: 0s             | OpenAI.timeout                    | 1 ms
          timeout: 2 m        | time-limit: 2m          | OpenAI.time-limit                 | timeout
          base-url: ${url}    | base-url: localhost:1   | OpenAI.base-url                   | http://
          base-url: ${url}    | base-url: http://a:sk-secret-2@localhost | OpenAI.base-url  | password
          """)
  void aBadProviderSettingStopsStartUp(String good, String bad, String path, String hint) {
    assertRefused(application(YAML.replace(good, bad)), "providers." + path, hint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          chat-route=chat                           | chat-route       | chat-routes
          chat-routes=chta                          | chat-routes      | [chat, local, mixed]
          embedding-routes=mixed                    | embedding-routes | do not mix
          providers.opnai.client=openai             | providers.opnai.client | OpenAI
          providers.OpenAI.connections.k2.api-key=a | providers.OpenAI.connections.k2.api-key | key-1
          providers[eu.example/v1].base-url=        | providers[eu.example/v1].base-url | base URL
          providers[eu.example/v1].client=          | providers[eu.example/v1].connections.gpu_0 | route 'local'
          """)
  void anUnknownNameOrAMissingClientStopsStartUp(String property, String path, String hint) {
    assertRefused(application(YAML).withPropertyValues(ROOT + property), path, hint);
  }

  @Test
  void keysHeadersAndDurationsAreReadAsTyped() {
    String yaml =
        YAML.replace("proj_1", "1.10").replace("${the.key}", "0613").replace("2 m", "1min 30s");
    application(yaml).run(context -> ask(context.getBean(ChatModel.class), false));

    assertThat(provider.lastRequest().key()).isEqualTo("0613");
    assertThat(provider.lastRequest().header("openai-project")).hasValue("1.10");
  }

  @Test
  void aDottedNameWithoutBracketsIsNotIgnored() {
    String path = "providers.eu.example.timeout";
    assertRefused(
        application(YAML.replace("eu.example/v1", "eu.example"))
            .withPropertyValues(ROOT + path + "=1s"),
        path,
        "\"[eu.example]\"");
  }

  private static void assertRefused(ApplicationContextRunner runner, String path, String hint) {
    runner.run(
        context -> {
          assertThat(context)
              .getFailure()
              .rootCause()
              .hasMessageStartingWith(ROOT + path + ": ")
              .hasMessageContaining(hint);
          assertThat(SecretsTest.printed(context.getStartupFailure())).doesNotContain("sk-secret");
        });
  }

  @Test
  void springAisOwnModelCanBeATargetBehindItsChatClientBuilder() {
    provider.when().key("sk-own").reply(Reply.text("From the bean"));
    application(YAML.replace("api-key: ${the.key}", "chat-model: openAiChatModel"))
        .withConfiguration(
            AutoConfigurations.of(
                OpenAiChatAutoConfiguration.class,
                ToolCallingAutoConfiguration.class,
                ChatClientAutoConfiguration.class))
        .withPropertyValues(
            "spring.ai.openai.base-url=" + provider.openAiUrl(),
            "spring.ai.openai.api-key=sk-own",
            "spring.ai.openai.max-retries=0")
        .run(
            context -> {
              ChatClient chat = context.getBean(ChatClient.Builder.class).build();
              ChatResponse response = chat.prompt("Hi").call().chatResponse();

              assertThat(text(response)).isEqualTo("From the bean");
              assertThat(ServedBy.of(response)).hasValue(Target.of("OpenAI", "key-1", "gpt-4.1"));
            });
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void aMissingModelBeanNamesTheSettingThatMakesOne(CapturedOutput log) {
    var application = new SpringApplicationBuilder(NeedsAModel.class).web(WebApplicationType.NONE);

    assertThatThrownBy(application::run).isInstanceOf(UnsatisfiedDependencyException.class);
    assertThat(log).contains("name the route in " + ROOT + "chat-routes");
  }

  record NeedsAModel(ChatModel model) {}

  @Test
  void theApplicationsPrimaryModelStaysPrimary() {
    ChatModel own = prompt -> ChatTest.answer("Mine");

    application(YAML)
        .withBean(ChatModel.class, () -> own, definition -> definition.setPrimary(true))
        .run(context -> assertThat(context.getBean(ChatModel.class)).isSameAs(own));
  }

  @Test
  void aRefresherBeanGivesTheFirstToken() {
    provider.when().matching(request -> !request.key().equals("fresh")).reply(Reply.invalidKey());

    application(YAML.replace("api-key: ${the.key}", "token-refresher: login"))
        .withBean("login", Callable.class, () -> () -> "fresh")
        .run(context -> assertThat(ask(context.getBean(ChatModel.class), false)).isEqualTo("ok"));

    assertThat(provider.requestCount()).isEqualTo(2);
  }

  @Test
  void anActuatorThatShowsValuesShowsNoKey() {
    application(YAML)
        .withPropertyValues(ROOT + "providers.OpenAI.connections.key-1.api-key=${the.key}")
        .run(
            context -> {
              var sanitizers = context.getBeansOfType(SanitizingFunction.class).values();
              var env = new EnvironmentEndpoint(context.getEnvironment(), sanitizers, Show.ALWAYS);
              var beans = new ConfigurationPropertiesReportEndpoint(sanitizers, Show.ALWAYS);
              beans.setApplicationContext(context.getSourceApplicationContext());
              var shown = List.of(env.environment(null), beans.configurationProperties());

              assertThat(JsonMapper.shared().writeValueAsString(shown))
                  .contains("the.key", "gpt-4.1")
                  .doesNotContain("sk-secret", "proj_1");
            });
  }

  @Test
  void eachAttemptIsObservedAsSpringAiDoes() {
    List<String> observed = new CopyOnWriteArrayList<>();
    ObservationRegistry registry = ObservationRegistry.create();
    registry
        .observationConfig()
        .observationHandler(
            new ObservationHandler<>() {
              @Override
              public boolean supportsContext(Observation.Context context) {
                return true;
              }

              @Override
              public void onStop(Observation.Context context) {
                observed.add(context.toString());
              }
            });

    application(YAML)
        .withBean(ObservationRegistry.class, () -> registry)
        .run(context -> ask(context.getBean(ChatModel.class), false));

    assertThat(observed.toString()).contains("chat gpt-4.1").doesNotContain("sk-secret");
  }
}
