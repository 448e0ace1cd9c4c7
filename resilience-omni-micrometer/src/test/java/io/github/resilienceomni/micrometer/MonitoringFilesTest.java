package io.github.resilienceomni.micrometer;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.github.resilienceomni.Omni;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the dashboard, the alert rules and the manual to a real scrape. */
class MonitoringFilesTest {
  private static final String SELECTOR = "(\\w+_\\w+_\\w+)(?:\\{([^}]*)})?(?!\\w| ?\\()";
  private static final String MATCHER = "(\\w+)(?:=~|!=|!~|=)\"([^\"]*)\"";
  private static final String GROUPING = "(?:\\bby \\(|label_values\\(.*, )([\\w, ]+)\\)";
  private static final String PLACEHOLDER = "\\{\\{ *(?:\\$labels\\.)?(\\w+) *}}";

  /** Metric, then label, then its values. */
  private final Map<String, Map<String, Set<String>>> scraped = new HashMap<>();

  private final Set<String> meterNames = new HashSet<>();

  /** A healthy program: alerts need their series before the first failure. */
  @BeforeEach
  void scrape() {
    var prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    String text;
    try (Omni omni = Omni.builder().store(new ScriptedStore()).build();
        var metrics = new OmniMetrics(omni)) {
      metrics.bindTo(prometheus);
      omni.route(List.of(Fixture.GPT)).execute(target -> "ok");
      prometheus.forEachMeter(meter -> meterNames.add(meter.getId().getName()));
      text = prometheus.scrape();
    }
    for (MatchResult sample : find("(?m)^(\\w+)(\\{.*}|) ", text)) {
      var labels = scraped.computeIfAbsent(sample.group(1), name -> new HashMap<>());
      // The Prometheus server adds the job and the instance.
      for (MatchResult label : find(MATCHER, sample.group(2) + ",job=\"shop\",instance=\"a\"")) {
        labels.computeIfAbsent(label.group(1), name -> new HashSet<>()).add(label.group(2));
      }
    }
  }

  @Test
  void theDashboardShowsEveryMetricAndOnlyWhatExists() throws IOException {
    JsonNode dashboard = new JsonMapper().readTree(new File("monitoring/grafana-dashboard.json"));
    Set<String> shown = new HashSet<>();
    for (JsonNode target : dashboard.findParents("expr")) {
      shown.addAll(check(target.get("expr").asText(), target.get("legendFormat").asText()));
    }
    for (JsonNode variable : dashboard.at("/templating/list")) {
      if (variable.get("type").asText().equals("query")) {
        check(variable.get("query").asText(), "");
      }
    }

    assertThat(shown).isEqualTo(scraped.keySet());
  }

  /** Over a range, a figure would keep its last value after the program has stopped. */
  @Test
  void theHeadlineFiguresAreOfThePresent() throws IOException {
    JsonNode dashboard = new JsonMapper().readTree(new File("monitoring/grafana-dashboard.json"));

    assertThat(dashboard.get("panels"))
        .filteredOn(panel -> panel.get("type").asText().equals("stat"))
        .isNotEmpty()
        .allMatch(panel -> panel.at("/targets/0/instant").asBoolean());
  }

  @Test
  void theAlertsUseOnlyWhatExists() throws IOException {
    JsonNode file = new YAMLMapper().readTree(new File("monitoring/prometheus-alerts.yml"));
    String manual = Files.readString(Path.of("../docs/metrics.md"));

    assertThat(file.findParents("alert"))
        .isNotEmpty()
        .allSatisfy(
            rule -> {
              check(rule.get("expr").asText(), rule.get("annotations").toString());
              assertThat(manual).contains(rule.get("alert").asText());
            });
  }

  @Test
  void theManualListsEveryMeter() throws IOException {
    assertThat(Files.readString(Path.of("../docs/metrics.md")))
        .contains(
            meterNames.stream()
                .map(name -> name.replace("resilience4j.omni.", "| `") + "`")
                .collect(toSet()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "resilience4j_omni_failures",
        "resilience4j_omni_failures_total{model=\"x\"}",
        "resilience4j_omni_failures_total{kind=~\"auth|biling\"}",
        "sum by (route) (resilience4j_omni_failures_total)"
      })
  void theCheckCatchesAMistake(String query) {
    assertThatThrownBy(() -> check(query, "")).isInstanceOf(AssertionError.class);
  }

  /** Checks a query, and the text that its labels are put into. Returns its metrics. */
  private Set<String> check(String query, String text) {
    List<String> kept = new ArrayList<>();
    find(GROUPING, query).forEach(group -> kept.addAll(List.of(group.group(1).split(", "))));
    find(PLACEHOLDER, text).forEach(label -> assertThat(kept).as(query).contains(label.group(1)));

    Set<String> names = new HashSet<>();
    for (MatchResult selector : find(SELECTOR, query.replaceAll("\\[.*?]|\"\\$\\w+\"", "\"\""))) {
      names.add(selector.group(1));
      assertThat(scraped).as(query).containsKey(selector.group(1));
      Map<String, Set<String>> labels = scraped.get(selector.group(1));
      kept.forEach(label -> assertThat(labels).as(query).containsKey(label));
      for (MatchResult matcher : find(MATCHER, String.valueOf(selector.group(2)))) {
        assertThat(labels).as(query).containsKey(matcher.group(1));
        if (!matcher.group(2).isEmpty()) {
          assertThat(labels.get(matcher.group(1)))
              .as(query)
              .contains(matcher.group(2).split("\\|"));
        }
      }
    }
    assertThat(names).as(query).isNotEmpty();
    return names;
  }

  private static List<MatchResult> find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().toList();
  }
}
