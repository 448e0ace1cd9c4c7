package io.github.resilienceomni.token;

import io.github.resilienceomni.health.Subscription;
import java.util.concurrent.Callable;

/**
 * Guards the refreshing of OAuth tokens, apart from the provider's breaker. A connection has one
 * refresh in flight, on a lease of its provider's reset timeout. Five failures in a row pause its
 * refreshes for 30 minutes, and {@code invalid_grant} stops them until the secret is replaced. A
 * success lifts the connection's {@code AUTH} hold. Thread-safe.
 */
public interface TokenRefreshBreaker {

  /**
   * Runs a refresh, or waits for the one in flight and shares its outcome. All refreshes of one
   * connection, a registered one too, must therefore do the same: store the new token, and return
   * the same type. A returned error response, such as an {@code HttpResponse}, counts as a failure.
   *
   * @throws RefreshNotPermittedException if refreshes are paused or stopped
   * @throws Exception what the refresh threw
   */
  <T> T refresh(String provider, String connection, Callable<T> refresh) throws Exception;

  /**
   * Lets routes refresh a connection's token: after an {@code AUTH} failure a call runs this once,
   * and then tries the same target again. It must store the new token where the client reads it.
   */
  Subscription register(String provider, String connection, Callable<?> refresh);
}
