package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Spend;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sums up what runs have used, by the values of a label. */
@AutoService(Subcommand.class)
@Command(name = "spend", description = "Show what runs have spent, by the values of a label.")
public final class SpendCommand implements Subcommand.ReadOnly {
  @Parameters(paramLabel = "LABEL", description = "The label's name, such as tenant.")
  String label = "";

  @Option(
      names = "--since",
      paramLabel = "AGE",
      description = "Only the calls that ended within this time, such as 12h or 30d.")
  @Nullable Duration since;

  @Override
  public int run(Setup setup) {
    Map<String, Spend> sums;
    try (WorkbenchClient store = setup.client()) {
      sums =
          new TreeMap<>(store.spend(label, since == null ? Instant.MIN : ago(since), Instant.MAX));
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("VALUE", "CALLS", "TOKENS", "COST"));
    sums.forEach(
        (value, spend) ->
            rows.add(List.of(value, "" + spend.calls(), "" + spend.tokens(), Text.cost(spend))));
    setup.print(
        Json.object().set("spend", Shape.toJson(sums)),
        sums.isEmpty() ? "No agent was called under the label '" + label + "'." : Text.table(rows));
    return Exit.OK;
  }

  static Instant ago(Duration age) {
    Instant now = Instant.now();
    return age.toSeconds() > now.getEpochSecond() ? Instant.MIN : now.minus(age);
  }
}
