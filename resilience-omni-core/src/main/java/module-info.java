/** The three layers, the failure classifier, guards and routes. */
@SuppressWarnings("requires-transitive-automatic") // Resilience4j fixes its names in its manifests.
module io.github.resilienceomni {
  requires transitive io.github.resilience4j.circuitbreaker;
  requires transitive io.github.resilience4j.core;
  requires transitive io.vavr;
  requires transitive java.net.http;
  requires transitive org.jspecify;
  requires com.fasterxml.jackson.core;
  requires org.slf4j;

  exports io.github.resilienceomni;
  exports io.github.resilienceomni.breaker;
  exports io.github.resilienceomni.cooldown;
  exports io.github.resilienceomni.failure;
  exports io.github.resilienceomni.health;
  exports io.github.resilienceomni.lockout;
  exports io.github.resilienceomni.provider;
  exports io.github.resilienceomni.route;
  exports io.github.resilienceomni.store;
  exports io.github.resilienceomni.token;

  uses io.github.resilienceomni.failure.ResponseExtractor;
}
