package io.agentworkbench.templates.report;

import static io.agentworkbench.templates.report.Pages.markup;
import static io.agentworkbench.templates.report.Pages.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.run.Confinement;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.report.internal.Html;
import io.agentworkbench.templates.report.internal.Live;
import io.agentworkbench.templates.report.internal.PageData;
import io.agentworkbench.templates.report.internal.ReportPage;
import io.agentworkbench.templates.report.internal.ReviewPage;
import io.agentworkbench.workspace.DeliveredBranch;
import io.agentworkbench.workspace.Destination;
import io.agentworkbench.workspace.FileChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the pages say of where a change is made, what was verified, and where it goes. */
class DeliveryPagesTest {
  private static final FileChange CHANGE =
      new FileChange("app.txt", FileChange.Kind.ADDED, false, 1, 0, "@@ -0,0 +1 @@\n+hi\n");

  private final Runs runs = new Runs();

  @AfterEach
  void close() {
    runs.close();
  }

  @Test
  void aReviewSaysWhetherTheChangeIsCommittedOrPushed() {
    assertThat(review(Destination.PULL_REQUEST)).contains("Delivery:", "pushed");
    assertThat(review(Destination.BRANCH)).contains("local branch").doesNotContain("pushed");
    assertThat(review(Destination.STACK)).contains("local branches").doesNotContain("pushed");
    assertThat(review(Destination.TREE)).doesNotContain("Delivery:");
  }

  @Test
  void aPullRequestIsALinkIfItsAddressIsOnTheWeb() {
    PageData data = opened("https://forge.example/pull/1");

    assertThat(List.of(ReportPage.write(data), review(data)))
        .allMatch(page -> markup(page, "status").contains("href=\"https://forge.example/pull/1\""));
    assertThat(markup(ReportPage.write(opened("file:/pull/1")), "status"))
        .contains("file:/pull/1")
        .doesNotContain("href=\"file:");
  }

  @Test
  void onlyTheDiffOfARunInPlaceIsSaidToHoldTheEditsOfOthers() {
    assertThat(text(ReportPage.write(waiting(false, Destination.TREE)), "changes"))
        .contains("Edits that others have made");
    assertThat(text(ReportPage.write(waiting(true, Destination.TREE)), "changes"))
        .contains("private checkout")
        .doesNotContain("Edits that others have made");
  }

  @Test
  void theDetailsNameEachConfinement() {
    PageData data =
        waiting(
            true,
            Destination.TREE,
            new Event.Confined(Confinement.NONE),
            new Event.Confined(Confinement.BUBBLEWRAP));

    assertThat(text(ReportPage.write(data), "details")).contains("Confinement bubblewrap, none");
  }

  @Test
  void aRuleThatDidNotApplyIsNotShownAsPassed() {
    String page =
        runs.pageOf(
            (flow, goal) -> {
              flow.gate("quality")
                  .judge("builds", Ref.of(Judgement.pass("It does")))
                  .judge("works when tried", Ref.of(Judgement.notNeeded()));
              return goal;
            });

    assertThat(text(page, "gates")).contains("1 of 1 rule passed", "not needed works when tried");
  }

  private String review(Destination destination) {
    return text(review(waiting(true, destination)), "status");
  }

  private static String review(PageData data) {
    return ReviewPage.write(data, data.run().questions().getFirst(), "run");
  }

  private PageData opened(String address) {
    return waiting(
        true,
        Destination.PULL_REQUEST,
        new Event.BranchDelivered(new DeliveredBranch("topic", "abc", Optional.of(address))));
  }

  /** A run that waits for approval, with its journal retold so that no repository is needed. */
  private PageData waiting(boolean isolated, Destination destination, Event... more) {
    String id =
        runs.workbench
            .run(
                Runs.workflow(
                    (flow, goal) -> {
                      flow.approval("sign").question("Ship it?");
                      return goal;
                    }),
                "Greet")
            .runId();
    List<RunEvent> real = runs.workbench.events(id, 0);
    List<Event> told = new ArrayList<>(real.stream().map(RunEvent::event).toList());
    Event.RunStarted start = (Event.RunStarted) told.getFirst();
    told.set(
        0,
        new Event.RunStarted(
            start.workflow(),
            start.version(),
            start.input(),
            Optional.of("/project"),
            start.limits(),
            start.labels(),
            false,
            isolated,
            Optional.of(destination)));
    told.addAll(1, List.of(more));
    List<RunEvent> events = new ArrayList<>();
    told.forEach(
        event -> events.add(new RunEvent(id, events.size() + 1L, real.getFirst().time(), event)));
    RunResult<?> run = runs.workbench.result(id, events);
    return new PageData(
        run,
        events,
        run.updated(),
        "",
        List.of(),
        Optional.of(() -> List.of(CHANGE)),
        Optional.empty(),
        Optional.empty(),
        Optional.of(
            new Live("dana", "", Set.of(), "", Set.of(), Html.tag("div"), question -> "review")));
  }
}
