package io.github.resilienceomni.internal.context;

import io.github.resilienceomni.provider.Target;
import org.jspecify.annotations.Nullable;

/**
 * Rejects "OpenAI" beside "openai", which would silently get state of its own. Thread-safe.
 *
 * <p>The program fixes a spelling when it declares a name or makes something that calls use. An
 * operator's action and a stored row are only checked: a typo there must not lock the program out.
 */
public final class Spellings {
  private static final String NO_OWNER = "";
  private static final int MOST_ALIASES = 16_384;
  private static final int MOST_MODELS = 2048;

  private final Names providers = new Names("provider", MOST_ALIASES);
  private final Names connections = new Names("connection", MOST_ALIASES);
  private final Names groups = new Names("quota group", MOST_ALIASES);
  private final Names models = new Names("model", MOST_MODELS);

  public void declareProvider(String provider) {
    providers.declare(NO_OWNER, provider);
  }

  public void useProvider(String provider) {
    providers.use(NO_OWNER, provider);
  }

  public void checkProvider(String provider) {
    providers.check(NO_OWNER, provider);
  }

  public void forgetProvider(String provider) {
    providers.forget(NO_OWNER, provider);
  }

  public void declare(Fleet.Connection connection, @Nullable String group) {
    check(connection, null);
    if (group != null) {
      groups.declare(connection.provider(), group);
    }
    declareProvider(connection.provider());
    connections.declare(connection.provider(), connection.name());
  }

  public void use(Fleet.Connection connection) {
    useProvider(connection.provider());
    connections.use(connection.provider(), connection.name());
  }

  /** No model is rejected: its name may come from a user, who must not lock the right one out. */
  public void use(Target target) {
    use(Fleet.Connection.of(target));
    models.tolerate(target.provider(), target.model());
  }

  public void check(Fleet.Connection connection, @Nullable String model) {
    checkProvider(connection.provider());
    connections.check(connection.provider(), connection.name());
    if (model != null) {
      models.check(connection.provider(), model);
    }
  }
}
