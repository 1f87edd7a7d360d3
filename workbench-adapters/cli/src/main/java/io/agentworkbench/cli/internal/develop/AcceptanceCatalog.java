package io.agentworkbench.cli.internal.develop;

import com.google.auto.service.AutoService;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Catalog;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.spec.Summary;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.blocks.Acceptance;
import io.agentworkbench.templates.blocks.AcceptanceReport;
import io.agentworkbench.templates.blocks.Checklist;
import io.agentworkbench.templates.blocks.Product;
import io.agentworkbench.templates.config.ProjectConfig;
import java.util.Map;
import java.util.Optional;

/** Finds the workflow that tries a saved checklist again. */
@AutoService(Catalog.class)
public final class AcceptanceCatalog implements Catalog {
  @Override
  public Map<String, String> list(Setup setup) {
    return Map.of(Acceptance.NAME, Acceptance.DESCRIPTION);
  }

  @Override
  public Optional<Launchable> find(String name, Setup setup) {
    if (!name.equals(Acceptance.NAME)) {
      return Optional.empty();
    }
    Product product =
        Product.ofProject(setup.dir())
            .orElseThrow(
                () ->
                    new WorkbenchException(
                        "Nothing says how to start the product. Give 'server' or 'program' under 'acceptance' in "
                            + ProjectConfig.PATH
                            + "."));
    return Optional.of(new Launch(Acceptance.of(product).workflow()));
  }

  /** A project's own workflow of this name comes first. */
  @Override
  public int priority() {
    return -1;
  }

  private record Launch(Workflow<Checklist, AcceptanceReport> workflow) implements Launchable {
    @Override
    public Optional<String> summary(RunResult<?> run) {
      return Summary.of(workflow, run, report -> new Summary().line(report.judgement().evidence()));
    }
  }
}
