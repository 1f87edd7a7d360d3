package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.ledger.ToolBook;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.spi.ToolRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an agent's call of a Java tool runs, and records it.
 *
 * <p>An agent that has seen a result and asks again means it. One that has started afresh, after a
 * crash or a rejection, may be repeating itself: for the same arguments it gets the earlier result,
 * and for others a person decides, since nobody else can tell a new wish from an old one in new
 * words.
 */
public final class ToolCalls {

  /** Models take little more, and pay for it again in each turn. */
  private static final int LONGEST_RESULT = 50_000;

  private static final String APPROVAL = "-approval";

  /** In the id of a call that a finished turn has asked for. */
  static final String IN_TURN = "-tool";

  /** What a person is asked before a call. It repeats {@code effect}, if there is one. */
  private record Doubt(String text, Map<String, JsonNode> shown, @Nullable ToolCall effect) {}

  private final Site site;
  private final Toolbox toolbox;

  ToolCalls(Site site, Toolbox toolbox) {
    this.site = site;
    this.toolbox = toolbox;
    site.pass.unknown.cameBy(toolbox);
  }

  /** Whether a question is the one whether to repeat a tool call whose outcome is unknown. */
  public static boolean asksToRepeat(String asker) {
    return asker.contains(APPROVAL + CallBook.REPEAT);
  }

  /** The calls up to this step that have, or may have, taken effect; each effect once. */
  static List<ToolCall> effects(Site site) {
    Map<String, ToolCall> byKey = new LinkedHashMap<>();
    site.pass
        .ledger
        .tools()
        .upTo(site.path)
        .map(ToolBook.Entry::call)
        .filter(
            call ->
                call.status() == ToolCall.Status.DONE || call.status() == ToolCall.Status.UNKNOWN)
        .forEach(call -> byKey.put(call.key(), call));
    return List.copyOf(byKey.values());
  }

  /** The records that the latest delivery of an agent's call has led to. */
  Stream<ToolBook.Entry> since(String call) {
    long start = requireNonNull(site.pass.ledger.calls().get(call)).startSequence();
    return site.pass.ledger.tools().of(site.path).stream()
        .filter(entry -> entry.sequence() > start && entry.call().call().equals(call));
  }

  /** The result of a request that a finished turn has made: from its record, or anew. */
  ToolCall obtain(String id, String call, ToolRequest request, List<ToolCall> known) {
    site.pass.reused(id + APPROVAL);
    return since(call)
        .filter(entry -> entry.finished() && entry.call().id().equals(id))
        .map(ToolBook.Entry::call)
        .findFirst()
        .or(() -> make(id, call, request, known, true))
        .orElseThrow();
  }

  /**
   * Empty if a person must be asked, and may not be now.
   *
   * @param known the calls whose results the agent has seen
   */
  Optional<ToolCall> make(
      String id, String call, ToolRequest request, List<ToolCall> known, boolean mayAsk) {
    ToolCall asked =
        new ToolCall(
            id,
            call,
            site.path,
            request.tool(),
            request.arguments(),
            "",
            ToolCall.Status.UNKNOWN,
            "");
    Toolbox.Tool tool = toolbox.tools().get(request.tool());
    if (tool == null) {
      return end(
          asked,
          ToolCall.Status.REFUSED,
          "There is no such tool. The tools are: "
              + String.join(", ", toolbox.tools().keySet())
              + ".");
    }
    List<String> errors =
        Schemas.of(Shape.json(tool.facts().spec().schema())).errors(request.arguments());
    if (!errors.isEmpty()) {
      return end(
          asked,
          ToolCall.Status.REFUSED,
          "The arguments do not fit the tool's schema, so it was not called: "
              + String.join("; ", errors));
    }
    List<ToolCall> unseen = unseen(asked, tool.facts(), known);
    Optional<ToolCall> same =
        unseen.stream().filter(earlier -> sameRequest(earlier, asked)).findFirst();
    if (same.isPresent() && same.get().status() == ToolCall.Status.DONE) {
      return end(keyed(asked, same.get().key()), ToolCall.Status.REUSED, same.get().result());
    }
    Doubt doubt =
        doubt(asked, tool.facts(), same.or(() -> unseen.stream().reduce((first, last) -> last)));
    if (doubt != null) {
      if (!mayAsk) {
        return Optional.empty();
      }
      String question = questionId(asked, doubt);
      Optional<Failure> refusal =
          QuestionSteps.isNew(site, question, doubt.text, doubt.shown)
              ? refusal(site, asked.tool(), tool.action(), input(asked, tool))
              : Optional.empty();
      if (refusal.isPresent()) {
        return end(asked, ToolCall.Status.FAILED, refusal.get().message());
      }
      Reply reply = QuestionSteps.confirm(site, question, doubt.text, doubt.shown);
      if (!reply.approved()) {
        String words = reply.text().isBlank() ? "" : " They said: " + reply.text();
        return doubt.effect == null
            ? end(
                asked,
                ToolCall.Status.REFUSED,
                "A person has refused this call, so it was not made." + words)
            : end(
                keyed(asked, doubt.effect.key()),
                ToolCall.Status.UNKNOWN,
                "This call was cut short, and may or may not have taken effect. A person chose not to make it again."
                    + words);
      }
    }
    return run(
        keyed(
            asked,
            same.or(() -> failedBefore(asked))
                .map(ToolCall::key)
                .orElseGet(site.pass.effects::nextKey)),
        tool);
  }

  /**
   * Why the host would refuse a call, so that nobody is asked about it in vain. It has its say
   * again when the call is made.
   */
  static Optional<Failure> refusal(
      Site site, String name, @Nullable Action<?, ?> action, JsonNode input) {
    site.goLive();
    Effect effect = new Effect.Tool(name, action, input, site.env.fromScript(), true);
    return deliver(
            site,
            site.call(site.path + "@policy", "", effect, Call.Terms.NONE),
            site.pass.effects.nextKey())
        .failure();
  }

  private static Performed deliver(Site site, Call call, String key) {
    Performed performed = site.pass.effects.deliver(call, key, false, List.of()).result();
    if (performed.ending() == Event.Ending.INTERRUPTED) {
      site.pass.scheduler.checkCancelled();
      throw new Site.Lost();
    }
    return performed;
  }

  private static JsonNode input(ToolCall call, Toolbox.Tool tool) {
    return tool.facts().wrapped() ? call.input().path("value") : call.input();
  }

  /** The step's effects of this tool that the agent has not seen end. */
  private List<ToolCall> unseen(ToolCall asked, ToolFacts facts, List<ToolCall> known) {
    if (facts.spec().readOnly()) {
      return List.of();
    }
    Set<String> seen =
        known.stream().filter(ToolCall::succeeded).map(ToolCall::key).collect(Collectors.toSet());
    return effects(site).stream()
        .filter(
            earlier ->
                earlier.step().equals(site.path)
                    && earlier.tool().equals(asked.tool())
                    && !seen.contains(earlier.key()))
        .toList();
  }

  private @Nullable Doubt doubt(ToolCall asked, ToolFacts facts, Optional<ToolCall> unseen) {
    String wish = "The agent wants to call the tool '" + asked.tool() + "'";
    Map<String, JsonNode> shown = new LinkedHashMap<>(Map.of("arguments", asked.input()));
    Optional<ToolCall> earlier =
        facts.repeatable() ? Optional.empty() : unseen.or(() -> ofEarlierStep(asked));
    if (earlier.isEmpty()) {
      return facts.needsApproval() ? new Doubt(wish + ". Allow it?", shown, null) : null;
    }
    ToolCall other = earlier.get();
    boolean done = other.status() == ToolCall.Status.DONE;
    if (other.step().equals(site.path) && sameRequest(other, asked)) {
      return new Doubt(
          "The tool '"
              + asked.tool()
              + "' was interrupted, and may or may not have taken effect. Run it again?",
          shown,
          other);
    }
    shown.put("earlier arguments", other.input());
    return new Doubt(
        "%s, which %s already run for the step '%s'. This may be the same request again. Allow it?"
            .formatted(wish, done ? "has" : "may have", StepPaths.display(other.step())),
        shown,
        null);
  }

  /**
   * Another step or round may well use a tool again, so there only a call much like this one
   * counts.
   */
  private Optional<ToolCall> ofEarlierStep(ToolCall asked) {
    return effects(site).reversed().stream()
        .filter(earlier -> !earlier.step().equals(site.path) && alike(earlier, asked))
        .findFirst();
  }

  /** Whether two calls differ in their prose at most. */
  private static boolean alike(ToolCall one, ToolCall other) {
    List<String> particulars = particulars(one.input(), "").sorted().toList();
    return sameRequest(one, other)
        || (one.tool().equals(other.tool())
            && !particulars.isEmpty()
            && particulars.equals(particulars(other.input(), "").sorted().toList()));
  }

  /** The ids, amounts and other values among some arguments, without the prose. */
  private static Stream<String> particulars(JsonNode value, String path) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .flatMap(field -> particulars(field.getValue(), path + "/" + field.getKey()));
    }
    if (value.isArray()) {
      return value.valueStream().flatMap(item -> particulars(item, path));
    }
    return value.isNull() || value.asText().contains(" ")
        ? Stream.empty()
        : Stream.of(path + "=" + Fingerprint.of(value));
  }

  /** The reply counts for the arguments that were shown, and for one run of the tool. */
  private String questionId(ToolCall asked, Doubt doubt) {
    String id = asked.id() + APPROVAL;
    List<ToolBook.Entry> records = site.pass.ledger.tools().of(site.path);
    return doubt.effect == null ? id : id + CallBook.REPEAT + records.getLast().sequence();
  }

  /**
   * A tool may throw after its effect, so another try carries the same key: one in other words by
   * the same step, and one in the same words by a later step too.
   */
  private Optional<ToolCall> failedBefore(ToolCall asked) {
    ToolBook book = site.pass.ledger.tools();
    return book.upTo(site.path)
        .map(ToolBook.Entry::call)
        .filter(
            earlier ->
                !earlier.key().isEmpty()
                    && (isRetriedBy(earlier, asked)
                        ? alike(earlier, asked)
                        : sameRequest(earlier, asked)))
        .reduce((first, last) -> last)
        .filter(
            earlier ->
                !earlier.succeeded()
                    && book.all().stream()
                        .noneMatch(any -> any.succeeded() && any.key().equals(earlier.key())));
  }

  /** Of the calls that an agent asks for in one turn, none is a second try at another. */
  private static boolean isRetriedBy(ToolCall earlier, ToolCall asked) {
    return earlier.step().equals(asked.step()) && !earlier.id().startsWith(asked.call() + IN_TURN);
  }

  private Optional<ToolCall> run(ToolCall call, Toolbox.Tool tool) {
    site.goLive();
    Effects effects = site.pass.effects;
    effects.record(new Event.ToolStarted(call));
    effects.sync();
    ToolFacts facts = tool.facts();
    Effect effect =
        new Effect.Tool(
            call.tool(), tool.action(), input(call, tool), site.env.fromScript(), false);
    Performed performed =
        deliver(
            site,
            site.call(
                call.id(), "", effect, new Call.Terms(null, List.of(), false, facts.timeout())),
            call.key());
    Failure failure = performed.failure().orElse(null);
    ToolCall ended =
        failure == null
            ? ended(call, ToolCall.Status.DONE, performed.value().asText())
            : failure.kind() == Failure.Kind.TIMEOUT
                ? ended(
                    call,
                    ToolCall.Status.UNKNOWN,
                    "The tool was stopped after "
                        + Texts.duration(facts.timeout())
                        + ", and may or may not have taken effect.")
                : ended(call, ToolCall.Status.FAILED, failure.message());
    // Recorded even if the run has halted meanwhile, as the effect has happened.
    effects.record(new Event.ToolFinished(ended));
    effects.sync();
    return Optional.of(ended);
  }

  private Optional<ToolCall> end(ToolCall call, ToolCall.Status status, String result) {
    site.goLive();
    ToolCall ended = ended(call, status, result);
    site.pass.effects.record(new Event.ToolFinished(ended));
    return Optional.of(ended);
  }

  /** A result at the size that an agent is given. */
  public static String clip(String result) {
    return Texts.clip(result, LONGEST_RESULT);
  }

  private static ToolCall ended(ToolCall call, ToolCall.Status status, String result) {
    return call.ended(
        status,
        status == ToolCall.Status.DONE || status == ToolCall.Status.REUSED ? result : clip(result));
  }

  private static ToolCall keyed(ToolCall call, String key) {
    return new ToolCall(
        call.id(),
        call.call(),
        call.step(),
        call.tool(),
        call.input(),
        key,
        call.status(),
        call.result());
  }

  private static boolean sameRequest(ToolCall one, ToolCall other) {
    return one.tool().equals(other.tool())
        && Fingerprint.of(one.input()).equals(Fingerprint.of(other.input()));
  }
}
