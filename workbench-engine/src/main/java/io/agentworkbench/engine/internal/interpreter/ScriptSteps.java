package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Script;
import io.agentworkbench.Shape;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.engine.internal.schema.Placeholders;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The step that runs imperative code. */
final class ScriptSteps {
  private ScriptSteps() {}

  static Object run(Site site, Op.Run op) {
    ControlSteps.requireDepth(site);
    if (site.strand.recalling && site.earlierStatus == null) {
      // It has nothing to retrace, and a walk over the records cannot be cancelled.
      throw Stop.parked(List.of());
    }
    Script<?, ?> script = op.script();
    Performed ended = perform(site, op);
    JsonNode value = ended.value();
    List<Failure> failures =
        value.has("failures")
            ? Shape.listOf(Failure.class).fromJson(value.get("failures"))
            : List.of();
    if (ended.failure().isPresent()) {
      // The script did not get over its calls' failures after all, so a resume retries them.
      throw Stop.merge(
          List.of(
              new Stop(Stop.Kind.FAILED, Stop.marked(failures, false), List.of()),
              site.pass.stop(ended.failure().get())));
    }
    site.strand.tolerated.addAll(failures);
    return site.guard(() -> script.output().fromJson(value.path("output")));
  }

  private static Performed perform(Site site, Op.Run op) {
    Script<?, ?> script = op.script();
    Object input = site.value(op.input());
    String fingerprint = Fingerprint.of("script", script.version(), site.json(op.input()));
    Call.Terms terms = new Call.Terms(null, List.of(), false, op.timeout());
    Function<ActionContext, Performed> code =
        host -> new ScriptSession(site, host, script.pure()).run(script, input);
    if (script.pure()) {
      return site.pass.recorder.host(
          site.call(site.path, fingerprint, new Effect.Run(code, null), terms));
    }
    Call call =
        site.call(
            site.path,
            fingerprint,
            new Effect.Run(
                code, () -> pack(Placeholders.of(Schemas.of(script.output()).json()), List.of())),
            terms);
    Repeats.confirm(site, call, "The script '" + site.node.id() + "'");
    Event.CallFinished ended =
        site.recall(
            site.path,
            fingerprint,
            earlier ->
                earlier.settled()
                    && RecordMatching.sameWork(earlier, call.effect())
                    && RecordMatching.readable(
                        earlier, value -> script.output().fromJson(value.path("output"))));
    site.pass.reusedWithin(site.path, ended != null, fingerprint);
    if (ended == null) {
      ended = site.perform(call);
    }
    return new Performed(ended.ending(), ended.value(), ended.failure(), Optional.empty());
  }

  /** A script's result, with the failures of its calls, which a reused script must still report. */
  static JsonNode pack(JsonNode output, List<Failure> failures) {
    return Json.MAPPER
        .createObjectNode()
        .<ObjectNode>set("output", output)
        .set("failures", Json.tree(failures));
  }
}
