package io.agentworkbench.templates.develop.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.internal.text.Document;
import io.agentworkbench.templates.internal.text.Texts;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Keeps a task's documents current. */
final class Documents {
  private final Map<Page, Document> templates;
  private final Function<Ref<Contract>, Ref<Task>> completing;

  Documents(Texts texts) {
    this(
        Maps.toMap(List.of(Page.values()), page -> texts.document("develop/" + page.template())),
        contract -> contract.map(Task::of));
  }

  private Documents(Map<Page, Document> templates, Function<Ref<Contract>, Ref<Task>> completing) {
    this.templates = templates;
    this.completing = completing;
  }

  /** Writes those of the pages that the task has, and its overview. Once in a scope. */
  Ref<Task> publish(Flow flow, Ref<Task> task, Page... pages) {
    for (Page page : pages) {
      flow.runIf(
          page.template() + "-page", task.map(page::exists), each -> report(each, page, task));
    }
    report(flow, Page.OVERVIEW, task);
    return task;
  }

  /** The same for a stage that knows only the contract. */
  Ref<Contract> publishContract(Flow flow, Ref<Contract> contract, Page... pages) {
    publish(flow, completing.apply(contract), pages);
    return contract;
  }

  /**
   * Lets a stage that knows only the contract run amid the work, which its documents go on showing.
   */
  TaskStage onContract(Team team, BiFunction<Team, Documents, Stage<Contract, Contract>> stage) {
    return (flow, task) -> {
      Documents showingTheRest =
          new Documents(templates, contract -> task.zip(contract, Task::with));
      return task.zip(
          stage.apply(team, showingTheRest).define(flow, task.map(Task::contract)), Task::with);
    };
  }

  /** A stage that gives exactly a task, so that its result can be passed on. */
  interface TaskStage extends Stage<Task, Task> {
    @Override
    Ref<Task> define(Flow flow, Ref<Task> task);
  }

  // A report is written again at every stop, which also undoes whatever an agent wrote into it.
  private void report(Flow flow, Page page, Ref<Task> task) {
    Document template = requireNonNull(templates.get(page));
    flow.report(
            page.file(),
            task.map(it -> it.contract().setup().path(page.file())),
            task,
            (it, run) -> template.render(page.view(it, run)))
        .inWorkspace();
  }
}
