package io.agentworkbench.templates.playbooks.internal.spec;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.playbooks.Init;
import io.agentworkbench.templates.playbooks.InitResult;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import java.util.List;
import java.util.Optional;

/** The init workflow. The agent only reads; the engine creates the files. */
public record Initializing(PlaybookSettings settings, Optional<Init.Format> format)
    implements Stage<String, InitResult> {
  /** The agent's answer. */
  record Survey(List<RuleFiles.Rule> rules) {}

  @Override
  public Ref<InitResult> define(Flow flow, Ref<String> wishes) {
    Ref<RuleFiles.Facts> facts =
        flow.task(
                "read",
                Ref.of(new RuleFiles.Wish(format, settings.checks())),
                RuleFiles.Facts.class,
                RuleFiles::read)
            .repeatable();
    Ref<List<RuleFiles.Rule>> rules =
        flow.<List<RuleFiles.Rule>>when(
                "gaps",
                facts.map(it -> !it.missing().isEmpty()),
                some ->
                    some.agent("survey", Survey.class)
                        .role("planner")
                        .readOnly()
                        .keepAfterEdits()
                        .prompt(settings.texts().prompt("init/survey"))
                        .with(
                            "the user's wishes",
                            wishes.map(text -> Optional.of(text).filter(it -> !it.isBlank())))
                        .with("topics", facts.map(RuleFiles.Facts::missing))
                        .with("existing rule files", facts.map(it -> it.rules().keySet()))
                        .with("checks", facts.map(RuleFiles.Facts::checks))
                        .with("files", facts.map(RuleFiles.Facts::files))
                        .timeout(settings.timeBudget())
                        .map(Survey::rules))
            .map(found -> found.orElse(List.of()));
    return flow.task(
            "add", facts.zip(rules, RuleFiles.Additions::new), InitResult.class, RuleFiles::add)
        .repeatable()
        .mayWrite(Ref.of(RuleFiles.PLACES));
  }
}
