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
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes the report from what the journal says that the tester's tools saw, and writes it down. */
public final class Audit {
  public static final String REPORT = "report.md";
  public static final String CHECKLIST = "checklist.json";

  /** What is to be tried. Another of these makes another trial. */
  public record Subject(String id, String product, Checklist checklist) {}

  /**
   * The beginning of a trial.
   *
   * @param steps what the paths of its steps start with
   * @param earlierCalls how many tool calls those steps had made in trials that a resume gave up
   */
  public record Start(String folder, String steps, long earlierCalls) {
    public static Start of(Subject subject, ActionContext context) {
      String steps = context.step().substring(0, context.step().lastIndexOf('/') + 1);
      return new Start(
          Workspace.DOCUMENTS + "/" + subject.id + "/" + context.runId(),
          steps,
          calls(steps, context).count());
    }
  }

  /**
   * What to report on.
   *
   * @param step the tester's, whose calls alone count
   */
  public record Order(
      Checklist checklist, Start start, String step, String summary, String logIn) {}

  private final Order order;
  private final ActionContext context;
  private final String tree;
  private final Map<Integer, Boolean> silent = new HashMap<>(Map.of(0, true));

  private Audit(Order order, ActionContext context) {
    this.order = order;
    this.context = context;
    tree = context.workspace().digest();
  }

  public static AcceptanceReport of(Order order, ActionContext context)
      throws IOException, InterruptedException {
    LogIn.forget(context);
    return new Audit(order, context).report();
  }

  private static Stream<ToolCall> calls(String steps, ActionContext context) {
    return context.run().toolCalls().stream().filter(call -> call.step().startsWith(steps));
  }

  private AcceptanceReport report() throws IOException, InterruptedException {
    List<Seen> all = new ArrayList<>();
    for (ToolCall call :
        calls(order.start.steps, context).skip(order.start.earlierCalls).toList()) {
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
    return new AcceptanceReport(results, tree, order.start.folder);
  }

  private Result result(Checklist.Item item, List<Seen> latestFirst)
      throws IOException, InterruptedException {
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
    if (!wasOurs(verdict.port())) {
      return unverified(
          item,
          "Port %s still answers now that the product has been stopped, so another server may have been tried. The product's own must end with its command."
              .formatted(verdict.port()));
    }
    Optional<String> screenshot = publish(verdict.screenshot());
    if (verdict.status() == Status.PASSED && screenshot.isEmpty()) {
      return unverified(item, "Its screenshot is gone from the run's folder, or has been changed.");
    }
    boolean belied =
        verdict.status() == Status.PASSED
            && !Seen.shows(Seen.ofProduct(seen.screen()), item.shows());
    if (belied && seen.screen().endsWith(Seen.CUT)) {
      return unverified(
          item,
          "The page is too long to be read whole, and its start lacks '" + item.shows() + "'.");
    }
    return new Result(
        new Checklist.Item(item.id(), item.expected(), item.shows(), verdict.steps()),
        belied ? Status.FAILED : verdict.status(),
        belied
            ? "The tester passed it, but the screen does not show '" + item.shows() + "'."
            : verdict.happened(),
        verdict.quote(),
        screenshot);
  }

  /** No system says in one way whose a port is. But the product has been stopped by now. */
  private boolean wasOurs(int port) throws InterruptedException {
    if (!silent.containsKey(port)) {
      silent.put(port, Port.fallsSilent(port));
    }
    return silent.getOrDefault(port, false);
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
    return ConfinedPaths.fresh(context.workspace().root(), order.start.folder + "/" + name);
  }

  private String page(List<Result> results) {
    return "# Acceptance\n\nTo try this checklist again: "
        + Markup.code("workbench run acceptance --input @" + order.start.folder + "/" + CHECKLIST)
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
