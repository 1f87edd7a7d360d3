package io.agentworkbench.cli.internal.scripts;

import com.google.auto.service.AutoService;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Catalog;
import io.agentworkbench.cli.internal.Confirmations;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.javascript.Scripts;
import io.agentworkbench.run.RunResult;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The scripts in {@code .claude/workflows} and in plugins, and the planner that writes one. */
@AutoService(Catalog.class)
public final class ScriptCatalog implements Catalog {
  /** The name under which {@code plan --script} is started and resumed. */
  public static final String PLANNER = ":plan-script";

  /** The same for a script that is given as text. */
  public static final String INLINE = ":inline-script";

  @Override
  public Map<String, String> list(Setup setup) {
    Map<String, String> descriptions = new TreeMap<>();
    ScriptHost.scripts(setup)
        .list(setup.dir())
        .forEach((name, meta) -> descriptions.put(name, meta.description()));
    return descriptions;
  }

  @Override
  public Optional<Launchable> find(String name, Setup setup) {
    Scripts scripts = ScriptHost.scripts(setup);
    return switch (name) {
      case PLANNER -> Optional.of(new Confirmed(scripts.planner()));
      case INLINE -> Optional.of(new Confirmed(scripts.inline()));
      default -> scripts.find(name, setup.dir()).map(ScriptLaunch::new);
    };
  }

  /** Someone's own review.js is what they mean by "review", not the ready-made workflow. */
  @Override
  public int priority() {
    return 5;
  }

  private record Confirmed(Workflow<?, ?> workflow) implements Launchable {
    @Override
    public Optional<String> summary(RunResult<?> result) {
      return Confirmations.awaited(result);
    }
  }
}
