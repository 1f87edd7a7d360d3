package io.agentworkbench.examples.tutorial;

import io.agentworkbench.Reply;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.examples.tutorial.Announce.Notice;
import io.agentworkbench.examples.tutorial.Announce.Request;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.nio.file.Path;
import java.util.List;

/**
 * The tutorial's host: {@code start} begins a run, and {@code approve} ends it in a new process.
 */
public final class Newsroom {
  private Newsroom() {}

  public static void main(String[] args) {
    String link = "https://example.com/2";
    FakeAgentRuntime agents = new FakeAgentRuntime();
    agents.onStep("draft").answer(new Notice("Version 2", link));
    agents.onRole("critic").accept();
    agents.onStep("languages[de]/translate").answer(new Notice("Version 2 ist da", link));
    agents.onStep("languages[nl]/translate").answer(new Notice("Versie 2 is er", link));

    try (Workbench workbench =
        Workbench.builder()
            .runtime(agents)
            .store(RunStores.journal(Path.of("runs")))
            .register(Announce.WORKFLOW)
            .build()) {
      if (args[0].equals("start")) {
        Request request = new Request("We released version 2", link, List.of("de", "nl"));
        workbench.run(Announce.WORKFLOW, request, RunOptions.defaults().withId("v2"));
      } else {
        Question question = workbench.result("v2").questions().getFirst();
        workbench.answer("v2", question.id(), Reply.approve("ann"));
      }
      RunStatus status = workbench.await("v2").status();
      System.out.println(status + " after " + agents.requests().size() + " agent calls");
    }
  }
}
