package io.agentworkbench.cli.internal.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import com.google.common.collect.Iterables;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.internal.branches.Stack;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Keeps a stack of branches in order. It uses no model, and asks nothing. */
@AutoService(Subcommand.class)
@Command(
    name = "stack",
    description = "List, restack or push branches that each sit on the one before.")
public final class StackCommand implements Subcommand {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "list|restack|push",
      description = "What to do; by default list.")
  String verb = "list";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "BRANCH",
      description = "A branch of the stack; by default the current one.")
  @Nullable String branch;

  @Option(
      names = "--base",
      paramLabel = "BRANCH",
      description = "What the stack sits on; by default the nearest shared branch.")
  @Nullable String base;

  @Override
  public int run(Setup setup) {
    try {
      return switch (verb) {
        case "list" -> report(setup, stack(setup, false), Json.object(), List.of(), Exit.OK);
        case "restack" -> restack(setup);
        case "push" -> push(setup);
        default ->
            throw new WorkbenchException("stack takes list, restack or push, not '" + verb + "'.");
      };
    } catch (IOException e) {
      throw new WorkbenchException("Could not " + verb + ": " + e.getMessage(), e);
    }
  }

  private int restack(Setup setup) throws IOException {
    Stack.Restacked done = stack(setup, true).restack();
    List<String> lines = new ArrayList<>();
    done.moved()
        .forEach(
            (name, before) -> lines.add("Rebased %s, which was at %.12s.".formatted(name, before)));
    done.conflict()
        .ifPresent(
            conflict ->
                lines.add(
                    """
        %s conflicts with %s in %s. It and the branches after it are as they were.
        Settle it in `git rebase --onto %s %.12s %s`, and restack again."""
                        .formatted(
                            conflict.branch().name(),
                            conflict.branch().on(),
                            String.join(", ", conflict.files()),
                            Text.quoted(conflict.branch().on()),
                            conflict.branch().fork(),
                            Text.quoted(conflict.branch().name()))));
    return report(
        setup,
        stack(setup, false),
        Json.object().setAll((ObjectNode) Shape.toJson(done)),
        lines,
        done.conflict().isPresent() ? Exit.BLOCKED : Exit.OK);
  }

  private int push(Setup setup) throws IOException {
    List<String> pushed = stack(setup, true).push();
    return report(
        setup,
        stack(setup, false),
        Json.object().set("pushed", Shape.toJson(pushed)),
        List.of(
            pushed.isEmpty()
                ? "Nothing had to be pushed."
                : "Pushed " + String.join(", ", pushed) + "."),
        Exit.OK);
  }

  private Stack stack(Setup setup, boolean fetch) throws IOException {
    Stack stack =
        new Stack(setup.dir(), Optional.ofNullable(branch), Optional.ofNullable(base), fetch);
    stack.notes().forEach(setup.shell()::note);
    return stack;
  }

  private static int report(Setup setup, Stack stack, ObjectNode json, List<String> news, int exit)
      throws IOException {
    List<Stack.Entry> entries = stack.entries();
    String table =
        entries.isEmpty()
            ? "There is no stack on " + stack.base() + ". For a branch by itself, name it."
            : Text.table(
                entries.stream()
                    .map(
                        it ->
                            List.of(
                                it.name(),
                                "on " + it.on(),
                                PlainText.words(it.state()),
                                it.pushed() ? "pushed" : "not pushed"))
                    .toList());
    setup.print(
        json.put("base", stack.base()).set("branches", Shape.toJson(entries)),
        String.join("\n", Iterables.concat(news, List.of(table))));
    return exit;
  }
}
