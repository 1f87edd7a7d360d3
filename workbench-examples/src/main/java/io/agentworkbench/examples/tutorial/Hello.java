package io.agentworkbench.examples.tutorial;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.testing.FakeAgentRuntime;

/** The tutorial's first workflow: one agent, played by a script. */
public final class Hello {
  private Hello() {}

  public static void main(String[] args) {
    Workflow<String, String> hello =
        Workflow.define(
            "hello",
            String.class,
            String.class,
            (flow, news) -> flow.agent("draft").prompt("Write a short notice.").with("news", news));

    FakeAgentRuntime agents = new FakeAgentRuntime();
    agents.onStep("draft").answer("Version 2 is out.");

    try (Workbench workbench = Workbench.builder().runtime(agents).build()) {
      RunResult<String> run = workbench.run(hello, "We released version 2");
      System.out.println(run.status() + ": " + run.output());
    }
  }
}
