package io.github.resilienceomni.route.internal;

import io.github.resilienceomni.internal.context.Admission;
import io.github.resilienceomni.internal.context.Outcomes;
import io.github.resilienceomni.internal.util.Millis;
import io.github.resilienceomni.internal.util.Require;
import io.github.resilienceomni.route.CallOptions;
import io.github.resilienceomni.route.Route;
import io.github.resilienceomni.route.TargetCall;
import io.github.resilienceomni.route.Tier;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A route: its present lineup, and the way into each form of call. */
final class TieredRoute implements Route {
  final Routes routes;
  final Limits limits;
  final Steering steering;
  private final String name;
  private final Outcomes outcomes;
  private volatile Lineup lineup;

  TieredRoute(String name, Routes routes, Limits limits, List<Tier> tiers) {
    this.name = name;
    this.routes = routes;
    this.limits = limits;
    this.steering = new Steering(routes, limits.steering());
    this.outcomes = routes.context.outcomes();
    this.lineup = new Lineup(tiers, routes, null);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Tier> tiers() {
    return lineup.tiers;
  }

  @Override
  public void setTiers(List<Tier> tiers) {
    lineup = new Lineup(tiers, routes, lineup);
  }

  /** A healthy call reads no clock and allocates nothing: it gets a journey only if it fails. */
  @Override
  public <T extends @Nullable Object, X extends Throwable> T execute(
      CallOptions options, TargetCall<T, X> call) throws X {
    Require.present("call", call);
    Lineup current = lineup;
    Slot slot = suggestion(current, options);
    if (slot == null || !needsNoJourney(slot)) {
      return BlockingCall.run(journey(current, options, slot), call);
    }
    slot.enter();
    T result;
    try {
      result = call.call(slot.target);
    } catch (Throwable error) {
      Journey journey = resumed(current, slot);
      if (BlockingCall.goesToCaller(journey, error)) {
        throw error;
      }
      return BlockingCall.run(journey, call);
    }
    if (outcomes.mayBeFailure(result)) {
      Journey journey = resumed(current, slot);
      return journey.returned(result) ? result : BlockingCall.run(journey, call);
    }
    slot.leave();
    slot.provider.answered();
    slot.guard.onSuccess(Admission.EARLIER, 0);
    return result;
  }

  private static @Nullable Slot suggestion(Lineup current, CallOptions options) {
    return Require.present("options", options).equals(CallOptions.none())
        ? current.suggest()
        : null;
  }

  private boolean needsNoJourney(Slot slot) {
    return limits.attemptTimeout() == Millis.NEVER
        && slot.guard.needsNoClock()
        && !routes.records.isWatched(slot.target)
        && routes.listeners.isEmpty()
        && !routes.tokens.hasRefreshers();
  }

  private Journey journey(Lineup current, CallOptions options, @Nullable Slot suggested) {
    return new Journey(this, current, options, Traces.start(routes.listeners, name), suggested);
  }

  private Journey resumed(Lineup current, Slot slot) {
    return new Journey(this, current, CallOptions.none(), Traces.none(), null).resume(slot);
  }

  @Override
  public <T extends @Nullable Object> CompletionStage<T> executeAsync(
      CallOptions options, TargetCall<? extends CompletionStage<T>, ?> call) {
    Require.present("call", call);
    Lineup current = lineup;
    return new AsyncCall<T>(journey(current, options, suggestion(current, options)), call).start();
  }

  @Override
  public <T> Flow.Publisher<T> stream(
      CallOptions options,
      TargetCall<? extends Flow.Publisher<T>, ?> call,
      Predicate<? super T> isContent) {
    Require.present("options", options);
    Require.present("call", call);
    Require.present("isContent", isContent);
    return subscriber -> {
      Require.present("subscriber", subscriber);
      new StreamCall<T>(journey(lineup, options, null), call, isContent, subscriber).start();
    };
  }

  @Override
  public String toString() {
    return "Route '" + name + "'";
  }
}
