package io.agentworkbench.javascript;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Script;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.javascript.internal.JavaScript;
import io.agentworkbench.javascript.internal.Settings;
import io.agentworkbench.javascript.internal.Source;
import io.agentworkbench.javascript.internal.Syntax;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A script that has been read and whose syntax is sound. None of it has run. Immutable.
 *
 * <p>A resumed script starts from the top and gets its recorded results back, in the order in which
 * they first arrived. A call is recognised by its prompt, its options other than {@code label} and
 * {@code phase}, and how many equal calls came before it. Whatever the script asks for after it has
 * seen a new result runs again.
 *
 * <ul>
 *   <li>After a crash, only the calls in flight are repeated.
 *   <li>After the script failed, the calls that gave {@code null} are repeated, and what follows
 *       them.
 *   <li>After a spent limit or a fatal error, a call that gave {@code null} is repeated only if no
 *       call that was made after it has finished. {@code --retry-failed} repeats the others too.
 *   <li>After an edit, the changed calls run, and what follows them. Once one of them has ended,
 *       the old results are never used again, even if the edit is undone.
 * </ul>
 *
 * <p>Beyond the run's limits, one {@code parallel} or {@code pipeline} takes 4,096 items. A script
 * has 256 MiB of memory, or a quarter of the heap if that is less, and 20 s of processor time
 * between two waits; {@code Scripts.Builder} changes these three. A file may have 4 MiB, nest about
 * 3,000 calls, and wait 1,000 times in a row with no agent at work.
 *
 * <p>Passing a limit on memory, time, nesting or waits, or waiting on a promise that nothing can
 * settle, fails that run with the reason. Agents that were never awaited are cancelled when the
 * script ends, and a line in its log says how many.
 *
 * <p>Calls that are made together may start and end in any order. The command warns before the run
 * of each use of the clock or of {@code Math.random()}, and refuses one at the top level.
 */
public final class WorkflowScript {
  private final Source source;
  private final Settings settings;
  private final boolean needsConfirmation;

  WorkflowScript(Source source, Settings settings) {
    Syntax.check(source, settings);
    this.source = source;
    this.settings = settings;
    needsConfirmation = source.path().filter(settings::needsConfirmation).isPresent();
  }

  /**
   * Whether its workflow begins with an approval; see {@link Scripts.Builder#confirmWrittenSince}.
   */
  public boolean needsConfirmation() {
    return needsConfirmation;
  }

  /** What it says about itself. */
  public ScriptMeta meta() {
    return source.meta();
  }

  /** The file that it was read from, if any. */
  public Optional<Path> file() {
    return source.path();
  }

  /**
   * The script as a workflow of one step. The input is the script's {@code args}, and JSON null
   * stands for none: the script then sees {@code undefined}.
   */
  public Workflow<JsonNode, JsonNode> workflow() {
    return Workflow.define(
            meta().name(),
            Shape.json(),
            Shape.json(),
            (flow, args) -> {
              flow.source(source.file());
              if (needsConfirmation) {
                flow.approval("confirm")
                    .question(source.file() + " is new, and a model may have written it. Run it?")
                    .showing("script", Ref.of(source.body()))
                    .showing("args", args);
              }
              return flow.script("script", script(), args);
            })
        .withDescription(meta().description());
  }

  /** The script for {@link Flow#script}, as one step among others. */
  public Script<JsonNode, JsonNode> script() {
    return JavaScript.topLevel(source, settings);
  }

  /**
   * The places where the code names {@code Date.now()}, {@code new Date()} or {@code
   * Math.random()}. Each throws if the script gets there.
   */
  public List<DefinitionException.Problem> problems() {
    return Syntax.unrepeatableCalls(source, settings);
  }
}
