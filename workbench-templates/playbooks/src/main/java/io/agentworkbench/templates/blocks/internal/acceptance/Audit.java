package io.agentworkbench.templates.blocks.internal.acceptance;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.blocks.AcceptanceReport;
import io.agentworkbench.templates.blocks.AcceptanceReport.Result;
import io.agentworkbench.templates.blocks.AcceptanceReport.Status;
import io.agentworkbench.templates.blocks.Checklist;
import io.agentworkbench.templates.internal.text.Markup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Makes the report from what the journal says that the tester's tools saw, and writes it down. */
public final class Audit {
  public static final String REPORT = "report.md";
  public static final String CHECKLIST = "checklist.json";

  /**
   * What to report on.
   *
   * @param step the tester's, whose calls alone count
   */
  public record Order(
      Checklist checklist, String folder, String step, String summary, String logIn) {}

  private final Order order;
  private final ActionContext context;
  private final String tree;

  private Audit(Order order, ActionContext context) {
    this.order = order;
    this.context = context;
    tree = context.workspace().digest();
  }

  public static AcceptanceReport of(Order order, ActionContext context) throws IOException {
    LogIn.forget(context);
    return new Audit(order, context).report();
  }

  private AcceptanceReport report() throws IOException {
    List<Seen> all = new ArrayList<>();
    for (ToolCall call : context.run().toolCalls()) {
      if (call.step().equals(order.step)
          && call.status() == ToolCall.Status.DONE
          && Tools.has(call.tool())) {
        all.add(Shape.of(Seen.class).fromJson(Json.read(call.result())));
      }
    }
    List<Result> results = new ArrayList<>();
    for (Checklist.Item item : order.checklist.items()) {
      results.add(
          result(item, all.reversed().stream().filter(it -> it.item().equals(item.id())).toList()));
    }
    Checklist again = new Checklist(results.stream().map(Result::item).toList());
    Files.writeString(file(CHECKLIST), Shape.toJson(again).toPrettyString() + "\n");
    Files.writeString(file(REPORT), page(results));
    return new AcceptanceReport(results, tree, order.folder);
  }

  private Result result(Checklist.Item item, List<Seen> latestFirst) throws IOException {
    Seen seen =
        latestFirst.stream()
            .filter(it -> it.recorded().filter(verdict -> verdict.tree().equals(tree)).isPresent())
            .findFirst()
            .orElse(null);
    if (seen == null) {
      return unverified(
          item,
          latestFirst.isEmpty() || latestFirst.getFirst().problem().isEmpty()
              ? "The tester did not report it on this version. Its summary: " + order.summary
              : latestFirst.getFirst().problem());
    }
    Seen.Verdict verdict = seen.recorded().orElseThrow();
    Optional<String> screenshot = publish(verdict.screenshot());
    if (verdict.status() == Status.PASSED && screenshot.isEmpty()) {
      return unverified(item, "Its screenshot is gone from the run's folder, or has been changed.");
    }
    boolean belied = verdict.status() == Status.PASSED && !Seen.shows(seen.screen(), item.shows());
    return new Result(
        new Checklist.Item(item.id(), item.expected(), item.shows(), verdict.steps()),
        belied ? Status.FAILED : verdict.status(),
        belied
            ? "The tester passed it, but the screen does not show '" + item.shows() + "'."
            : verdict.happened(),
        verdict.quote(),
        screenshot);
  }

  private static Result unverified(Checklist.Item item, String why) {
    return new Result(item, Status.NOT_VERIFIED, why, "", Optional.empty());
  }

  private Optional<String> publish(String digest) throws IOException {
    Optional<Path> kept = ConfinedPaths.existing(context.runFolder(), Session.kept(digest));
    byte[] png = kept.isPresent() ? Files.readAllBytes(kept.get()) : new byte[0];
    if (!Session.digest(png).equals(digest)) {
      return Optional.empty();
    }
    String name = "screenshots/" + digest.substring(0, 16) + ".png";
    Files.write(file(name), png);
    return Optional.of(name);
  }

  private Path file(String name) throws IOException {
    return ConfinedPaths.fresh(context.workspace().root(), order.folder + "/" + name);
  }

  private String page(List<Result> results) {
    return "# Acceptance\n\nTo try this checklist again: "
        + Markup.code("workbench run acceptance --input @" + order.folder + "/" + CHECKLIST)
        + "\n"
        + results.stream().map(Audit::section).collect(joining());
  }

  private static String section(Result result) {
    return "\n## %s: %s\n\n"
            .formatted(Markup.text(result.item().id()), result.status().name().replace('_', ' '))
        + line("Expected", result.item().expected())
        + line("Steps", String.join("; ", result.item().steps()))
        + line("Happened", result.happened())
        + line("On the screen", result.quote())
        + result.screenshot().map(file -> "\n![Screenshot](" + file + ")\n").orElse("");
  }

  private static String line(String label, String text) {
    return text.isBlank() ? "" : "- " + label + ": " + Markup.text(Seen.plain(text)) + "\n";
  }
}
