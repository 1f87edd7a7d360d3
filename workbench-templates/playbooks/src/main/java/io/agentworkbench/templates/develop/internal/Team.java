package io.agentworkbench.templates.develop.internal;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.blocks.Review;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.develop.answers.CodeReview;
import io.agentworkbench.templates.develop.answers.TaskType;
import io.agentworkbench.templates.develop.internal.documents.ContractView;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.internal.text.Document;
import java.util.List;
import java.util.Optional;

/**
 * Briefs the agents: each gets its role, prompt, skills and time budget, and the task's contract.
 */
final class Team {
  private final Settings settings;
  private final Document contractForm;

  Team(Settings settings) {
    this.settings = settings;
    contractForm = settings.texts().form("develop/contract");
  }

  Settings settings() {
    return settings;
  }

  /** An agent that works before there is a contract. */
  <T> AgentStep<T> instruct(AgentStep<T> step, Duty duty, Ref<Setup> setup, String prompt) {
    return equip(step.role(duty.defaults()), Ref.of(duty), setup, prompt).prompt(prompt(prompt));
  }

  /** An agent that works under the contract. */
  <T> AgentStep<T> delegate(
      AgentStep<T> step, Duty duty, Ref<Contract> contract, String... prompts) {
    return bind(step.role(duty.defaults()), Ref.of(duty), contract, prompts[0])
        .prompt(prompt(prompts));
  }

  /** The same, where the task decides who takes the step. */
  <T> AgentStep<T> delegate(
      AgentStep<T> step, Choice who, Ref<Contract> contract, String... prompts) {
    return bind(who.assign(step), who.duty(), contract, prompts[0]).prompt(prompt(prompts));
  }

  /**
   * A read-only agent with the prompt of its id, whose answer stays good if the tree is edited
   * later.
   */
  <T> AgentStep<T> consult(
      Flow flow, String id, Class<T> answer, Duty duty, Ref<Contract> contract) {
    return delegate(flow.agent(id, answer), duty, contract, "develop/" + id)
        .readOnly()
        .keepAfterEdits();
  }

  /**
   * A writer with the prompt that the task picks. One that goes on with its earlier work has been
   * given the standing instructions.
   */
  <T> AgentStep<T> writer(
      AgentStep<T> step,
      Choice who,
      Ref<Contract> contract,
      String usualPrompt,
      Ref<String> job,
      Ref<Optional<AgentCall>> earlier) {
    String standing = prompt("develop/handoff");
    return bind(who.assign(step), who.duty(), contract, usualPrompt)
        .continuingIfPresent(earlier)
        .prompt(
            job.zip(earlier, (text, call) -> call.isPresent() ? text : text + "\n\n" + standing));
  }

  /** A review against the contract and its criteria. */
  Review<CodeReview> review(Choice who, Ref<Contract> contract, Ref<Boolean> followsUp) {
    String usual = prompt("shared/review", "develop/review");
    String again = "\n\n" + settings.texts().prompt("develop/review-again");
    String subject = "\n\n" + settings.texts().prompt("develop/review-subject");
    return Review.answering(CodeReview.class)
        .prompt(
            contract.zip(
                followsUp,
                (it, later) ->
                    usual + (later ? again : "") + (it.type() == TaskType.REVIEW ? subject : "")))
        .configure(
            agent ->
                bind(who.assign(agent), who.duty(), contract, "develop/review")
                    .critic(
                        Critic.<CodeReview, Contract>judge(
                            contract,
                            (answer, it) -> Criteria.acceptable(it, answer.criteria(), true))));
  }

  /** A review by one of the host's own reviewers. */
  Review<ReviewAnswer> furtherReview(String role, Ref<Contract> contract) {
    return Review.by(role)
        .prompt(prompt("shared/review"))
        .focus(requireNonNull(settings.additions().reviewers().get(role)))
        .with(
            "task contract",
            contract.map(it -> contractForm.render(ContractView.of(it, role, List.of()))))
        .configure(agent -> agent.timeout(settings.timeBudget()));
  }

  /** Gives an agent that has its role and prompt the rest. */
  <T> AgentStep<T> bind(AgentStep<T> step, Ref<Duty> duty, Ref<Contract> contract) {
    return bind(step, duty, contract, "");
  }

  /** The same with the skills that suit the step of this prompt. */
  private <T> AgentStep<T> bind(
      AgentStep<T> step, Ref<Duty> duty, Ref<Contract> contract, String prompt) {
    return equip(step, duty, contract.map(Contract::setup), prompt)
        .with(
            "task contract",
            contract.zip(
                duty,
                (it, role) ->
                    contractForm.render(
                        ContractView.of(it, role.id(), it.setup().skillsOf(role, prompt)))))
        .with(
            "lessons from earlier tasks, to check against the code",
            contract.zip(
                duty,
                (it, role) ->
                    Lists.ifAny(it.background().lessons()).filter(any -> role.getsLessons())));
  }

  private <T> AgentStep<T> equip(
      AgentStep<T> step, Ref<Duty> duty, Ref<Setup> setup, String prompt) {
    return step.skills(
            setup.zip(
                duty,
                (found, role) ->
                    found.skillsOf(role, prompt).stream()
                        .flatMap(use -> use.installed().stream())
                        .distinct()
                        .toList()))
        .timeout(settings.timeBudget());
  }

  private String prompt(String... names) {
    return settings.texts().prompt(names) + "\n\n" + settings.texts().prompt("develop/common");
  }

  /**
   * A duty that is picked, when the step is reached, from among those that the run's start has
   * checked.
   */
  record Choice(Ref<Duty> duty, List<Duty> among) {
    static Choice of(Duty duty) {
      return new Choice(Ref.of(duty), List.of(duty));
    }

    static Choice between(Ref<Boolean> condition, Duty then, Duty otherwise) {
      return new Choice(condition.map(holds -> holds ? then : otherwise), List.of(then, otherwise));
    }

    <T> AgentStep<T> assign(AgentStep<T> step) {
      return among.size() == 1
          ? step.role(among.getFirst().defaults())
          : step.role(duty.map(Duty::id), among.stream().map(Duty::defaults).toList());
    }
  }
}
