package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.Action;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Isolated;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Answers;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.engine.internal.schema.Placeholders;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.dsl.InlineAction;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Use;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.workspace.Integration;
import io.agentworkbench.workspace.Worktree;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The steps that run programs and code, and those that handle worktrees. */
final class WorkSteps {
  static final Shape<CommandResult> COMMAND_RESULT = Shape.of(CommandResult.class);

  private WorkSteps() {}

  static CommandResult command(Site site, Op.Command command) {
    List<String> arguments = arguments(site, command.arguments());
    Call call =
        site.call(
            site.path,
            Fingerprint.of(command.offline() ? "offline command" : "command", arguments),
            new Effect.Command(arguments, command.work().check(), command.offline()),
            terms(site, command.work(), true));
    if (!command.work().repeatable()) {
      String what = "The command `" + String.join(" ", arguments) + "`";
      site.pass.unknown.cameBy(site, call, what);
      Repeats.confirm(site, call, what);
    }
    CommandResult result =
        accepted(
            site,
            call,
            COMMAND_RESULT,
            () -> "Run `" + String.join(" ", arguments) + "`.",
            Map.of(),
            any -> {});
    site.pass.outputs.note(result);
    Use handling = command.handling();
    if (!result.succeeded() && (handling == null || ignored(site, handling, Use.SHOWN))) {
      throw site.stop(Failure.Kind.COMMAND, summary(result), result.output());
    }
    if (!result.succeeded() && handling == Use.JUDGED && site.use() == Use.JUDGED) {
      site.pass.unjudged.add(site, Failure.Kind.COMMAND, summary(result), result);
    } else if (result.succeeded()) {
      site.pass.unjudged.succeeded(site, result);
    }
    return result;
  }

  static List<String> arguments(Site site, Expr command) {
    List<String> arguments = site.list(command);
    if (arguments.isEmpty()) {
      throw site.stop(Failure.Kind.DEFINITION, "the computed command is empty.");
    }
    return arguments;
  }

  static String summary(CommandResult result) {
    return "`" + String.join(" ", result.arguments()) + "` exited with " + result.exitCode() + ".";
  }

  /** Whether later steps do too little with a bad result. 0.1.0 was content with less. */
  private static boolean ignored(Site site, Use needed, Use onceEnough) {
    return !site.use().atLeast(needed)
        && (!site.use().atLeast(onceEnough) || site.applies("bad-results-stop"));
  }

  static Object task(Site site, Op.Task task) {
    Action<?, ?> action = task.action();
    Object value = site.value(task.input());
    JsonNode input = site.guard(() -> Json.tree(value));
    String version =
        action != null ? action.version() : site.pass.roster.tools().getOrDefault(task.name(), "");
    ToolFacts registered = site.pass.roster.toolFacts().get(task.name());
    boolean needsApproval =
        action != null ? action.needsApproval() : registered != null && registered.needsApproval();
    boolean readOnly =
        action != null ? action.readOnly() : registered != null && registered.spec().readOnly();
    site.strand.madeUp |= needsApproval && site.pass.ledger.start().dryRun();
    // The schema and not the class's name, so that renaming a type repeats nothing.
    String output = Answers.isText(task.output()) ? "" : Schemas.of(task.output()).fingerprint();
    Call call =
        site.call(
            site.path,
            Fingerprint.of("task", task.name(), version, input, output),
            new Effect.Task(
                task.name(),
                action,
                input,
                action instanceof InlineAction ? () -> value : null,
                task.output(),
                !needsApproval && runsInDryRun(site, task.work()),
                task.work().check(),
                site.env.fromScript()),
            terms(site, task.work(), false));
    if (task.keepOncePassed()) {
      call = asFirstMade(site, call, task.output());
    }
    String what = "The action '" + task.name() + "'";
    Consumer<Call> admit =
        attempt -> {
          if (!readOnly && !task.work().check()) {
            site.pass.unknown.cameBy(site, attempt, what);
          }
          if (!task.work().repeatable()) {
            Repeats.confirm(site, attempt, what);
          }
          if (needsApproval) {
            requireApproval(site, attempt, task, input);
          }
        };
    admit.accept(call);
    try {
      return accepted(
          site,
          call,
          task.output(),
          () -> "Do the task '" + task.name() + "'.",
          Map.of("input", input),
          admit);
    } catch (Stop stop) {
      if (!site.strand.madeUp || stop.kind != Stop.Kind.FAILED) {
        throw stop;
      }
      // It was given placeholders, or looked for work that the dry run has not done.
      return site.guard(
          () -> task.output().fromJson(Placeholders.of(Schemas.of(task.output()).json())));
    }
  }

  /**
   * Safe to repeat does not mean harmless: after a placeholder, such a task would act on a made-up
   * answer or approval. A script needs its own tasks, such as timers, to get anywhere.
   */
  private static boolean runsInDryRun(Site site, Op.Work work) {
    return work.check()
        || (work.repeatable() && (!site.strand.madeUp || site.env.label().isPresent()));
  }

  /** An action that needs a person's approval needs it whoever calls it. */
  private static void requireApproval(Site site, Call call, Op.Task task, JsonNode input) {
    String id = call.id() + "@approval";
    site.pass.reused(id);
    if (site.pass.keeping() == null
        && site.pass.ledger.calls().reusable(call.id(), call.fingerprint(), call.after()) == null) {
      String question = "The action '" + task.name() + "' is about to run. Allow it?";
      Map<String, JsonNode> shown = Map.of("input", input);
      if (task.action() == null
          && !site.pass.ledger.start().dryRun()
          && QuestionSteps.isNew(site, id, question, shown)) {
        Optional<Failure> refusal = ToolCalls.refusal(site, task.name(), null, input);
        if (refusal.isPresent()) {
          if (call.id().equals(site.path)) {
            // As the call's own failure, so that a step which tolerates it finds it again.
            site.conclude(call.fingerprint(), NullNode.getInstance(), refusal);
          }
          throw site.pass.stop(refusal.get());
        }
      }
      Reply reply = QuestionSteps.confirm(site, id, question, shown);
      if (!reply.approved()) {
        throw site.stop(
            Failure.Kind.NOT_APPROVED,
            reply.by()
                + " did not let the action '"
                + task.name()
                + "' run. Resume the run to be asked again.",
            reply.text());
      }
    }
  }

  /**
   * Makes the call until the step's critics, if it has any, accept its result. Each further attempt
   * must get past {@code again}.
   */
  private static <T> T accepted(
      Site site,
      Call first,
      Shape<T> shape,
      Supplier<String> request,
      Map<String, JsonNode> given,
      Consumer<Call> again) {
    Op.Critics critics = site.node.op().critics();
    if (critics.all().isEmpty()) {
      return site.obtain(first, shape);
    }
    Criticism.requireAllowed(site);
    Criticism criticism =
        new Criticism(site, critics, request.get(), given, true, first.terms().timeout());
    // The first attempt has the step's own path, so that adding a critic keeps its record.
    Call call = first;
    for (int attempt = 1; ; attempt++) {
      Event.CallFinished recalled = site.recall(call, shape);
      Event.CallFinished ended = recalled != null ? recalled : TaskRetries.perform(site, call);
      T value = site.read(ended, shape);
      if (value instanceof CommandResult result) {
        site.pass.outputs.note(result);
      }
      if (criticism.objection(attempt, value, ended).isEmpty()) {
        return value;
      }
      call =
          site.call(
              site.path + "@" + (attempt + 1), first.fingerprint(), first.effect(), first.terms());
      again.accept(call);
    }
  }

  /**
   * Most tasks have nothing to do with the tree, so it is read only around those that say they do.
   */
  private static Call.Terms terms(Site site, Op.Work work, boolean alwaysWatched) {
    List<String> produces = site.list(work.produces());
    List<String> grant =
        grant(work.mayWrite() == null ? List.of() : site.list(work.mayWrite()), produces);
    boolean watched = alwaysWatched || work.check() || !grant.isEmpty();
    return new Call.Terms(
        watched ? new Call.Access(grant, false, work.check()) : null,
        produces,
        false,
        work.timeout());
  }

  static List<String> grant(List<String> mayWrite, List<String> produces) {
    return produces.isEmpty()
        ? mayWrite
        : Stream.concat(mayWrite.stream(), produces.stream().map(PathPatterns::literal)).toList();
  }

  static Isolated<Object> worktree(Site site, Op.Isolate isolate) {
    return worktree(
        site,
        () ->
            site.run(
                isolate.body(),
                "",
                Interpreter.NOTHING,
                site.strand,
                site.env.inWorktree(site.path)));
  }

  static Isolated<Object> worktree(Site site, Supplier<Object> body) {
    site.obtain(
        site.call(
            site.path + "@open",
            Fingerprint.of("open"),
            new Effect.Isolate(site.path, false, false, Optional.empty()),
            Call.Terms.NONE),
        Shape.json());
    Object value;
    try {
      value = body.get();
    } catch (Stop stop) {
      if (stop.kind == Stop.Kind.FAILED || stop.kind == Stop.Kind.BLOCKED) {
        closeAfter(stop, site);
      }
      throw stop;
    }
    return new Isolated<>(value, close(site));
  }

  /**
   * What failed steps left in their worktree is reported too, and their failure is not lost to it.
   */
  private static void closeAfter(Stop stop, Site site) {
    try {
      close(site);
    } catch (Stop second) {
      throw Stop.merge(List.of(stop, second));
    }
  }

  private static Worktree close(Site site) {
    return site.obtain(
        site.call(
            site.path + "@close",
            Fingerprint.of("close"),
            new Effect.Isolate(site.path, true, false, Optional.empty()),
            Call.Terms.NONE),
        Shape.of(Worktree.class));
  }

  static Integration integrate(Site site, Op.Integrate integrate) {
    Worktree worktree = site.value(integrate.worktree());
    Call call =
        site.call(
            site.path,
            Fingerprint.of("integrate", worktree.name(), worktree.base(), worktree.changed()),
            new Effect.Integrate(worktree),
            new Call.Terms(
                new Call.Access(grant(List.of(), worktree.changed()), false, false),
                List.of(),
                false,
                null));
    Integration result = site.obtain(call, Shape.of(Integration.class));
    if (!result.succeeded() && ignored(site, Use.JUDGED, Use.PASSED_ON)) {
      throw site.stop(
          Failure.Kind.BLOCKED,
          "the worktree conflicts with the workspace in "
              + Texts.list(result.conflicts())
              + ". Neither was changed. Settle the difference in "
              + worktree.folder()
              + " or in the workspace, and resume.");
    }
    if (!result.succeeded() && site.use() == Use.JUDGED) {
      site.pass.unjudged.add(
          site,
          Failure.Kind.BLOCKED,
          "the worktree conflicts with the workspace in " + Texts.list(result.conflicts()) + ".",
          null);
    }
    return result;
  }

  /** The call under the request that is on record, if others have built on that record. */
  private static Call asFirstMade(Site site, Call call, Shape<?> shape) {
    CallBook.Entry earlier = site.pass.ledger.calls().get(call.id());
    if (earlier == null
        || !earlier.settled()
        || earlier.stale()
        || earlier.order() <= call.after()
        || earlier.fingerprint().equals(call.fingerprint())) {
      return call;
    }
    boolean passed =
        site.pass.ledger.calls().answeredAfter(earlier.order())
            || site.pass.ledger.questions().ready().stream()
                .anyMatch(question -> question.sequence() > earlier.order());
    return passed
            && RecordMatching.sameWork(earlier, call.effect())
            && RecordMatching.readable(earlier, shape::fromJson)
        ? site.call(call.id(), earlier.fingerprint(), call.effect(), call.terms())
        : call;
  }
}
