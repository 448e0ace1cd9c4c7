package io.github.resilienceomni.spring.internal.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.resilienceomni.Omni;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameter;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.core.io.ClassPathResource;
import org.springframework.lang.Nullable;
import org.springframework.util.MimeType;
import org.springframework.util.MimeTypeUtils;

/**
 * {@code /actuator/omni}. Names travel as parameters, because they may hold slashes. Spring's own
 * {@code Nullable} marks those that are optional, since Boot 3 knows no other.
 */
@WebEndpoint(id = OmniEndpoint.ID, defaultAccess = Access.READ_ONLY)
final class OmniEndpoint implements AutoCloseable {
  static final String ID = "omni";
  private static final String CSRF_PARAMETER = "_csrf";

  private final Omni omni;
  private final boolean writable;
  private final CsrfTokens tokens;
  private final RecentChanges changes;

  OmniEndpoint(Omni omni, boolean writable, CsrfTokens tokens) {
    this.omni = omni;
    this.writable = writable;
    this.tokens = tokens;
    this.changes = new RecentChanges(omni);
  }

  @ReadOperation
  public Map<String, Object> overview() {
    var matrix = omni.health();
    return new Json()
        .put("at", matrix.at())
        .put("status", Summary.isDegraded(omni, matrix) ? Summary.DEGRADED : "UP")
        .put("observeOnly", omni.isObserveOnly())
        .put("writable", writable)
        .put("store", omni.storeStatus().map(Views::store))
        .put("providers", matrix.providers().stream().map(Views::provider).toList())
        .put("routes", omni.routes().values().stream().map(r -> Views.route(omni, r)).toList())
        .put("changes", changes.newestFirst())
        .toMap();
  }

  @ReadOperation(produces = {"application/json", "text/html", "text/css", "text/javascript"})
  public WebEndpointResponse<Object> view(
      @Selector String view,
      @Nullable String provider,
      @Nullable String connection,
      @Nullable String model) {
    var subject = new Subject(omni, provider, connection, model);
    return switch (view) {
      case "page" -> file("page.html", "html");
      case "page.css" -> file(view, "css");
      case "page.js" -> file(view, "javascript");
      case "csrf" -> json(tokens::current);
      case "changes" -> json(() -> Map.of("changes", changes.newestFirst()));
      case "explain" -> json(() -> Views.explanation(omni.explain(subject.knownTarget())));
      default -> error(Refusal.unknown("view; there are page, explain and changes"));
    };
  }

  @WriteOperation
  public WebEndpointResponse<Object> act(
      @Selector String action,
      @Nullable String provider,
      @Nullable String connection,
      @Nullable String model,
      @Nullable String duration,
      @Nullable String reason) {
    if (!writable) {
      return error(Refusal.readOnly());
    }
    var subject = new Subject(omni, provider, connection, model);
    return json(() -> Map.of("done", new Actions(omni, subject, duration, reason).perform(action)));
  }

  /** Boot would drop a misspelt field unseen, and so reset all providers in place of one. */
  static OperationInvoker refusingUnknownFields(OperationParameters known, OperationInvoker write) {
    List<String> fields = known.stream().map(OperationParameter::getName).toList();
    String problem = "unknown field; there are " + fields.subList(1, fields.size());
    return context ->
        context.getArguments().keySet().stream()
                .allMatch(name -> fields.contains(name) || name.equals(CSRF_PARAMETER))
            ? write.invoke(context)
            : error(Refusal.invalid(problem));
  }

  private static WebEndpointResponse<Object> file(String name, String subtype) {
    return new WebEndpointResponse<>(
        new ClassPathResource(name, OmniEndpoint.class), new MimeType("text", subtype, UTF_8));
  }

  private static WebEndpointResponse<Object> json(Supplier<Object> body) {
    try {
      return new WebEndpointResponse<>(body.get(), MimeTypeUtils.APPLICATION_JSON);
    } catch (Refusal refusal) {
      return error(refusal);
    }
  }

  private static WebEndpointResponse<Object> error(Refusal refusal) {
    return new WebEndpointResponse<>(
        Map.of("error", String.valueOf(refusal.getMessage())),
        refusal.status(),
        MimeTypeUtils.APPLICATION_JSON);
  }

  @Override
  public void close() {
    changes.close();
  }
}
