package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Parallel;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.develop.answers.Brief;
import io.agentworkbench.templates.develop.answers.Notes;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Research in the repository and on the web, side by side. */
record Research(Team team, Documents documents) implements Stage<Contract, Contract> {
  private static final Pattern SOURCE = Pattern.compile("(?s).*(:\\d|#L\\d|https?://).*");

  @Override
  public Ref<Contract> define(Flow flow, Ref<Contract> contract) {
    Parallel both = flow.parallel("researchers");
    Ref<Optional<Notes>> repo =
        both.fork(
            "repo",
            fork ->
                fork.when(
                    "needed",
                    contract.map(Needs::repoResearch),
                    each ->
                        ask(
                            each,
                            "repo-research",
                            Duty.REPO_RESEARCHER,
                            contract,
                            Brief::repoResearch)));
    Ref<Optional<Notes>> web =
        both.fork(
            "web",
            fork ->
                fork.when(
                    "needed",
                    contract.map(Needs::webResearch),
                    each ->
                        ask(
                            each,
                            "web-research",
                            Duty.WEB_RESEARCHER,
                            contract,
                            Brief::webResearch)));
    return documents.publishContract(
        flow,
        contract.zip(
            repo,
            web,
            (it, inRepo, onWeb) ->
                it.withBackground(it.background().withRepoNotes(inRepo).withWebNotes(onWeb))),
        Page.RESEARCH);
  }

  private Ref<Notes> ask(
      Flow flow,
      String id,
      Duty duty,
      Ref<Contract> contract,
      Function<Brief, List<String>> questions) {
    return team.consult(flow, id, Notes.class, duty, contract)
        .with("questions", contract.map(it -> questions.apply(it.brief())))
        .map(Research::sorted);
  }

  /** What comes without a line or an address is not a fact that anyone could check. */
  private static Notes sorted(Notes notes) {
    Predicate<Notes.Fact> sourced = fact -> SOURCE.matcher(fact.source()).matches();
    List<String> unsourced =
        notes.facts().stream()
            .filter(sourced.negate())
            .map(
                fact ->
                    fact.statement() + (fact.source().isBlank() ? "" : " (" + fact.source() + ")"))
            .toList();
    return new Notes(
        notes.summary(),
        notes.facts().stream().filter(sourced).toList(),
        Lists.union(notes.inferences(), unsourced),
        notes.openQuestions());
  }
}
