package io.agentworkbench.internal.dsl;

import io.agentworkbench.DefinitionException;
import io.agentworkbench.Stage;
import io.agentworkbench.internal.graph.Graph;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.internal.graph.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One run of a definition's body: collects its problems, and freezes it if there are none. */
final class Drafting {
  private static final StackWalker STACK = StackWalker.getInstance();
  private static final Pattern LIBRARY =
      Pattern.compile(
          "io\\.agentworkbench\\.(internal\\.dsl\\.(Definition|\\w*Draft\\w*)|Flow|Workflow)(\\$.*)?");

  private final String name;
  private final List<DefinitionException.Problem> problems = new ArrayList<>();
  private boolean frozen;

  /** The flow whose body is running. Only it may get new steps. */
  @Nullable FlowDraft current;

  Drafting(String name) {
    this.name = name;
  }

  /** The file and line of the user's code that called into the DSL. */
  static String source() {
    return STACK
        .walk(
            frames ->
                frames
                    .filter(frame -> !LIBRARY.matcher(frame.getClassName()).matches())
                    .findFirst())
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .orElse("unknown source");
  }

  <I, O> Graph compile(String source, Stage<I, O> body) {
    FlowDraft root = new FlowDraft(this, null, "", source);
    try {
      root.define(body);
    } finally {
      frozen = true;
    }
    Scope scope = root.freeze();
    if (!problems.isEmpty()) {
      throw new DefinitionException(name, problems);
    }
    return new Graph(scope, Liveness.of(root, Use.NONE), Liveness.of(root, Use.JUDGED));
  }

  void problem(String step, String source, String message) {
    problems.add(new DefinitionException.Problem(step, source, message));
  }

  void requireOpen() {
    if (frozen) {
      throw new IllegalStateException(
          "Workflow '"
              + name
              + "' is already defined and cannot change. Add and configure steps only inside its body, not in map() or later.");
    }
  }
}
