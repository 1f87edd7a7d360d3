package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.workspace.Workspace;
import java.util.Optional;

/** The steps that leave something for people to read. */
final class OutputSteps {
  private static final Shape<Artifact> ARTIFACT = Shape.of(Artifact.class);

  private OutputSteps() {}

  static Artifact artifact(Site site, Op.Save save) {
    String path = path(site, save.path());
    JsonNode content = site.json(save.content());
    Call.Terms terms =
        save.inWorkspace() && !isDocument(path)
            ? Call.Terms.writing(PathPatterns.literal(path))
            : Call.Terms.NONE;
    return site.obtain(
        site.call(
            site.path,
            Fingerprint.of("artifact", path, content, save.inWorkspace()),
            new Effect.Save(path, content, save.inWorkspace()),
            terms),
        ARTIFACT);
  }

  static Object report(Site site, Op.Report op) {
    String path = path(site, op.path());
    if (op.inWorkspace() && !isDocument(path)) {
      throw site.stop(
          Failure.Kind.ARTIFACT,
          "a report in the workspace must be below "
              + Workspace.DOCUMENTS
              + "/, or each rendering would count as an edit; '"
              + path
              + "' is not.");
    }
    Object data = site.value(op.data());
    Report report =
        new Report(site.path, path, op.inWorkspace(), run -> op.render().apply(data, run));
    site.pass.reports.put(op.inWorkspace() + path, report);
    if (site.earlierStatus != RunStatus.COMPLETED) {
      site.goLive();
      Optional<Failure> failure =
          site.pass.recorder.publish(report, run -> run.picture(Shape.json(), RunStatus.RUNNING));
      if (failure.isPresent()) {
        site.pass.reports.remove(op.inWorkspace() + path);
        throw site.pass.stop(failure.get());
      }
    }
    return Interpreter.NOTHING;
  }

  static Object message(Site site, Op.Notify notify) {
    if (site.earlierStatus != RunStatus.COMPLETED) {
      site.goLive();
    }
    site.pass.effects.record(
        new Event.MessagePosted(
            site.path, site.pass.outputs.shown(site.<String>value(notify.message()))));
    return Interpreter.NOTHING;
  }

  static boolean isDocument(String path) {
    return path.startsWith(Workspace.DOCUMENTS + "/");
  }

  private static String path(Site site, Expr path) {
    String given = site.value(path);
    try {
      return ArtifactPaths.normalize(given);
    } catch (WorkbenchException e) {
      throw site.stop(Failure.Kind.ARTIFACT, String.valueOf(e.getMessage()));
    }
  }
}
