package io.agentworkbench.templates.develop.internal;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Body;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.develop.internal.documents.ContractView;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.internal.text.Document;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What every stage does the same way: give an agent its contract, and keep the documents current.
 */
final class Kit {
  private final Settings settings;
  private final Document contract;
  private final Map<Page, Document> templates = new EnumMap<>(Page.class);

  Kit(Settings settings) {
    this.settings = settings;
    contract = settings.texts().form("develop/contract");
    for (Page page : Page.values()) {
      templates.put(page, settings.texts().document("develop/" + page.template()));
    }
  }

  /** Runs the stage in a scope of its own if the task needs it, and else passes the task on. */
  static Ref<Task> onlyIf(
      Flow flow, String id, Ref<Task> task, Predicate<Task> needed, Body<Task> stage) {
    return flow.when(id, task.map(needed::test), stage).zip(task, Optional::orElse);
  }

  Settings settings() {
    return settings;
  }

  /** Gives a step its role, prompt, skills and time budget. */
  <T> AgentStep<T> instruct(AgentStep<T> step, Crew role, Ref<Setup> setup, String... prompts) {
    String[] all =
        Stream.concat(Stream.of(prompts), Stream.of("develop/common")).toArray(String[]::new);
    return step.role(role.defaults())
        .prompt(settings.texts().prompt(all))
        .skills(
            setup.map(
                found ->
                    found.skillsOf(role).stream()
                        .flatMap(use -> use.installed().stream())
                        .distinct()
                        .toList()))
        .timeout(settings.timeBudget());
  }

  /** Like {@link #instruct}, with the task contract. */
  <T> AgentStep<T> delegate(AgentStep<T> step, Crew role, Ref<Task> task, String... prompts) {
    return instruct(step, role, task.map(Task::setup), prompts)
        .with("task contract", task.map(known -> contract.render(ContractView.of(known, role))));
  }

  /** A read-only delegation whose answer stays good if the tree is edited later. */
  <T> AgentStep<T> consult(Flow flow, String id, Class<T> answer, Crew role, Ref<Task> task) {
    return delegate(flow.agent(id, answer), role, task, "develop/" + id)
        .readOnly()
        .keepAfterEdits();
  }

  /** Writes those of the pages that the task has, and its overview. Once in a scope. */
  Ref<Task> publish(Flow flow, Ref<Task> task, Page... pages) {
    for (Page page : pages) {
      flow.when(page.template(), task.map(page::exists), each -> report(each, page, task));
    }
    return report(flow, Page.OVERVIEW, task);
  }

  // A report is written again at every stop, which also undoes whatever an agent wrote into it.
  private Ref<Task> report(Flow flow, Page page, Ref<Task> task) {
    Document template = requireNonNull(templates.get(page));
    flow.report(
            page.file(),
            task.map(known -> known.setup().path(page.file())),
            task,
            (known, run) -> template.render(page.view(known, run)))
        .inWorkspace();
    return task;
  }
}
