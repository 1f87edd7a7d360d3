package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Parallel;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.develop.internal.answers.Brief;
import io.agentworkbench.templates.develop.internal.answers.Notes;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Research in the repository and on the web, side by side. */
final class Research {
  private static final Pattern SOURCE = Pattern.compile("(?s).*(:\\d|#L\\d|https?://).*");

  private Research() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "research",
        task,
        known -> Needs.repoResearch(known) || Needs.webResearch(known),
        scope -> {
          Parallel both = scope.parallel("researchers");
          Ref<Optional<Notes>> repo =
              both.fork(
                  "repo",
                  fork ->
                      fork.when(
                          "needed",
                          task.map(Needs::repoResearch),
                          each ->
                              ask(
                                  each,
                                  kit,
                                  "repo-research",
                                  Crew.REPO_RESEARCHER,
                                  task,
                                  Brief::repoResearch)));
          Ref<Optional<Notes>> web =
              both.fork(
                  "web",
                  fork ->
                      fork.when(
                          "needed",
                          task.map(Needs::webResearch),
                          each ->
                              ask(
                                  each,
                                  kit,
                                  "web-research",
                                  Crew.WEB_RESEARCHER,
                                  task,
                                  Brief::webResearch)));
          return kit.publish(
              scope,
              task.zip(
                  repo,
                  web,
                  (known, inRepo, onWeb) -> known.withRepoNotes(inRepo).withWebNotes(onWeb)),
              Page.RESEARCH);
        });
  }

  private static Ref<Notes> ask(
      Flow flow,
      Kit kit,
      String id,
      Crew role,
      Ref<Task> task,
      Function<Brief, List<String>> questions) {
    return kit.consult(flow, id, Notes.class, role, task)
        .with("questions", task.map(known -> questions.apply(known.brief())))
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
