package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.develop.DevelopRequest;
import io.agentworkbench.templates.develop.answers.Brief;
import io.agentworkbench.templates.develop.answers.Concern;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Levels;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Level;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.develop.internal.state.Stakes;
import io.agentworkbench.templates.develop.internal.state.Yardsticks;
import java.util.List;
import java.util.Optional;

/** Main turns the goal into a brief, and code gives the task its level. */
record Intake(Team team, Documents documents) implements Stage<DevelopRequest, Contract> {
  private static final int MAX_LISTED = 200;

  @Override
  public Ref<Contract> define(Flow flow, Ref<DevelopRequest> request) {
    Ref<Setup> setup = Preparation.run(flow, team.settings());
    Ref<Optional<String>> waiver =
        FamilyWaiver.beforeAnySpend(flow, team.settings(), request, setup);
    return flow.group(
        "brief",
        scope -> {
          Ref<Brief> brief =
              team.instruct(scope.agent("intake", Brief.class), Duty.MAIN, setup, "develop/intake")
                  .readOnly()
                  .keepAfterEdits()
                  .critic(Critic.<Brief>judge(answer -> Grants.usable(answer.allowedPaths())))
                  .critic(Critic.<Brief>judge(Criteria::numbered))
                  .with("goal", request.map(DevelopRequest::goal))
                  .with("screens", request.map(asked -> Lists.ifAny(asked.screens())))
                  .with("project rules", setup.map(found -> found.rules().files()))
                  .with(
                      "uncommitted files",
                      setup.map(found -> found.dirty().stream().limit(MAX_LISTED).toList()));
          Ref<Contract> contract =
              Ref.combine(
                  v -> open(v.get(request), v.get(setup), v.get(brief), v.get(waiver)),
                  request,
                  setup,
                  brief,
                  waiver);
          scope.notify("outline", contract.map(it -> outline(it) + untriable(it)));
          return documents.publishContract(scope, Knowledge.recall(scope, contract));
        });
  }

  private Contract open(DevelopRequest request, Setup setup, Brief brief, Optional<String> waiver) {
    Contract contract =
        Contract.of(
            request,
            setup,
            brief,
            Stakes.UNKNOWN.and(brief.impact().concerns()),
            yardsticks().withFamilyWaiver(waiver));
    if (Needs.browser(contract) || !Criteria.toTry(contract).isEmpty()) {
      return contract
          .atStake(List.of(Concern.USER_VISIBLE_BEHAVIOUR))
          .levelled(Level.L2, "users will see the change");
    }
    Levels.Choice choice = Levels.estimate(brief.impact());
    return contract.levelled(choice.level(), choice.reason());
  }

  private Yardsticks yardsticks() {
    Settings settings = team.settings();
    Settings.Additions added = settings.additions();
    return Yardsticks.of(
        settings.visualTolerance(),
        List.copyOf(added.reviewers().keySet()),
        List.copyOf(added.rules().keySet()));
  }

  private String untriable(Contract contract) {
    return Criteria.toTry(contract).isEmpty() || team.settings().product().isPresent()
        ? ""
        : ". The configuration has no 'acceptance' to start the product by, so its behaviour will be NOT VERIFIED";
  }

  private static String outline(Contract contract) {
    return contract.type().title()
        + (Needs.change(contract)
            ? ", " + contract.stakes().history().getLast()
            : ", with no file changed")
        + (Needs.browser(contract) && !contract.setup().implementerSeesImages()
            ? ". The implementer's runtime cannot show images to its model, so the pages will be NOT VERIFIED"
            : "");
  }
}
