package io.github.resilienceomni.breaker.internal;

import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Joins a breaker to a journal, and puts stored state into it. */
final class Follower {
  private final StateMachine machine;

  private boolean hasFollowed;

  Follower(StateMachine machine) {
    this.machine = machine;
  }

  /** Reports to this journal from now on, and takes on what it holds. */
  void follow(@Nullable BreakerJournal journal) {
    if (!follows(journal)) {
      adopt(adoption -> join(journal, adoption));
    }
  }

  private boolean follows(@Nullable BreakerJournal journal) {
    Scribe scribe = machine.scribe;
    return Objects.equals(scribe == null ? null : scribe.journal, journal);
  }

  private void join(@Nullable BreakerJournal journal, Adoption adoption) {
    if (follows(journal)) {
      return;
    }
    if (journal == null) {
      machine.scribe = null;
      return;
    }
    Stage stage = machine.stage();
    // An operator may have moved it before the store was there, or as it joined the registry.
    boolean moved = !hasFollowed && stage != machine.initialStage && Standing.isManual(stage.state);
    hasFollowed = true;
    machine.scribe = new Scribe(machine.name, journal, stage);
    if (moved) {
      journal.moved(machine.name, Standing.of(stage), BreakerJournal.Mover.OPERATOR, machine.now());
      return;
    }
    Standing standing = journal.standing(machine.name, machine.now());
    if (standing != null) {
      adoption.standing(standing);
    }
  }

  void adopt(Consumer<Adoption> action) {
    machine.change(() -> action.accept(new Adopter()));
  }

  private final class Adopter implements Adoption {
    @Override
    public void standing(@Nullable Standing standing) {
      Stage stage = machine.stage();
      Stage next = Stages.adopted(stage, standing, machine.policy(), machine.now());
      if (stage == machine.initialStage
          && Standing.isManual(stage.state)
          && !Standing.isManual(next.state)) {
        // The config put it there, and another node's trip is no operator.
        return;
      }
      if (stage.state == State.METRICS_ONLY && next.state == State.OPEN) {
        // Resilience4j has no direct move.
        machine.enter(State.CLOSED);
      }
      machine.enter(next);
      Optional.ofNullable(machine.scribe).ifPresent(scribe -> scribe.skipStage(next));
    }

    @Override
    public void counts(@Nullable Counts counts) {
      Stage stage = machine.stage();
      stage.symptoms.restore(counts);
      Optional.ofNullable(machine.scribe).ifPresent(scribe -> scribe.skipCounts(stage));
      stage.symptoms.age(machine.now(), machine.policy());
    }
  }
}
