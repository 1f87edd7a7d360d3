package io.agentworkbench.cli.internal.command;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.DoctorCheck;
import io.agentworkbench.cli.internal.DoctorCheck.Finding;
import io.agentworkbench.cli.internal.DoctorCheck.Health;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Services;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;

/** Prints what every {@link DoctorCheck} finds. */
@AutoService(Subcommand.class)
@Command(
    name = "doctor",
    description = "Say what is usable, how to mend the rest, what to run first, and who pays.")
public final class DoctorCommand implements Subcommand.ReadOnly, Subcommand.WithUnlistedRunOptions {
  @Override
  public int run(Setup setup) {
    // A set, since a mistake in the configuration stops several checks with the same words.
    Set<Finding> findings = new LinkedHashSet<>();
    for (DoctorCheck check : Services.all(DoctorCheck.class)) {
      try {
        findings.addAll(check.examine(setup));
      } catch (WorkbenchException e) {
        findings.add(
            new Finding("project", "setup", Health.BROKEN, String.valueOf(e.getMessage())));
      }
    }
    long broken = findings.stream().filter(it -> it.health() == Health.BROKEN).count();
    ObjectNode json = Json.object().put("ok", broken == 0);
    json.set("findings", Shape.toJson(List.copyOf(findings)));
    String verdict =
        broken == 0
            ? "Nothing that this project needs is broken. No model was called, so no key was tried."
            : PlainText.count(broken, "thing") + " to mend.";
    List<FirstRun.Step> next = FirstRun.steps(setup, findings);
    json.set("next", Shape.toJson(next));
    String guide = next.stream().map(step -> "\n\n" + step.inWords()).collect(joining());
    setup.print(json, report(findings) + "\n\n" + verdict + guide);
    return broken == 0 ? Exit.OK : Exit.FAILED;
  }

  private static String report(Set<Finding> findings) {
    int width = findings.stream().mapToInt(it -> subject(it).length()).max().orElse(0);
    return findings.stream()
        .map(
            it -> {
              String health =
                  it.health() == Health.BROKEN ? "BROKEN" : PlainText.words(it.health());
              String start = ("%-13s%-" + (width + 2) + "s").formatted(health, subject(it));
              return start + Text.indent(it.detail(), start.length()).stripLeading();
            })
        .collect(joining("\n"));
  }

  private static String subject(Finding finding) {
    return Text.line(finding.kind() + " " + finding.name(), 50);
  }
}
