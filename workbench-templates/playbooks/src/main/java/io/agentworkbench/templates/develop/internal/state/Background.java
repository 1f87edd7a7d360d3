package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.templates.develop.answers.Diagnosis;
import io.agentworkbench.templates.develop.answers.Notes;
import io.agentworkbench.templates.playbooks.internal.lessons.Memory;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** What was found out before the plan. */
@Value.Immutable
public interface Background extends WithBackground {
  /** The project's lessons that concern the task. */
  List<Memory.Recalled> lessons();

  Optional<Notes> repoNotes();

  Optional<Notes> webNotes();

  Optional<Diagnosis> diagnosis();

  /** What the user was asked, and replied. */
  List<Exchange> clarifications();

  /** Main's account of what it wrote while the task seemed small. */
  Optional<String> directWork();

  /** Why the implementer last asked for a new plan. */
  Optional<String> planUpset();

  default List<Notes> research() {
    return Stream.concat(repoNotes().stream(), webNotes().stream()).toList();
  }
}
