package io.agentworkbench.cli.internal;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that only a new run takes. A command that starts one has this as a mixin. */
public final class StartOptions {
  @Option(names = "--goal", paramLabel = "TEXT", description = "What the workflow is to achieve.")
  @Nullable String goal;

  @Option(
      names = "--input",
      paramLabel = "JSON",
      description = "The workflow's input; @FILE reads it from a file, - from standard input.")
  @Nullable String input;

  @Option(names = "--run-id", paramLabel = "ID", description = "A name for the run.")
  @Nullable String runId;

  @Option(
      names = "--label",
      paramLabel = "NAME=VALUE",
      description = "A label for the run, such as its tenant. Repeatable.")
  List<String> labels = new ArrayList<>();

  @Option(
      names = "--dry-run",
      description = "Use placeholder answers. Runs no agent or command and writes nothing.")
  boolean dryRun;

  @Option(names = "--review-plan", description = "Have develop wait for your approval of its plan.")
  boolean reviewPlan;

  @Option(
      names = "--isolated",
      description = "Work in a private checkout, and deliver the change at the end.")
  boolean isolated;

  @Option(
      names = "--in-place",
      description = "Work in your own tree, also if the workflow would use a private checkout.")
  boolean inPlace;

  @Option(
      names = "--deliver",
      paramLabel = "WHERE",
      description = "Where the change goes: tree (the default), branch, pr or stack.")
  @Nullable String deliver;

  @Option(
      names = "--issue",
      paramLabel = "NUMBER",
      description = "Take the goal from this issue, through gh or glab.")
  @Nullable Integer issue;

  Map<String, String> labels() {
    Map<String, String> named = new TreeMap<>();
    for (String label : labels) {
      int sign = label.indexOf('=');
      String name = label.substring(0, Math.max(0, sign));
      if (name.isBlank()) {
        throw new WorkbenchException(
            "--label takes NAME=VALUE, such as tenant=acme, not '" + label + "'.");
      }
      if (Labels.reserved(name)) {
        throw new WorkbenchException(
            "Workbench keeps the label '"
                + name
                + "' for itself. Choose a name without that prefix.");
      }
      if (named.put(name, label.substring(sign + 1)) != null) {
        throw new WorkbenchException("The label '" + name + "' is given twice. Keep one.");
      }
    }
    return named;
  }
}
