package io.agentworkbench.templates.develop.internal.state;

import java.util.List;
import java.util.Optional;
import org.immutables.value.Value;

/** Which files a task asks for, and which are the user's. */
@Value.Immutable
public interface Scope extends WithScope {
  /** The patterns that agents asked for. What they get is narrower. */
  List<String> wanted();

  /** The workspace just before the first write, once that is due. */
  Optional<Start> start();

  /** Uncommitted files that the user lets the task change. Each has a snapshot. */
  List<String> authorised();

  /** Uncommitted files that the user was asked for, and withheld. */
  List<String> withheld();

  /** What the task is about, before anything is taken out. */
  default List<String> patterns() {
    return wanted().isEmpty() ? List.of("**") : wanted();
  }

  default Scope widened(List<String> more) {
    return withWanted(Lists.union(patterns(), more));
  }
}
