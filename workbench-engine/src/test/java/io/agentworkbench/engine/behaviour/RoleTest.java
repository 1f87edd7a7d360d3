package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Body;
import io.agentworkbench.Critic;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

public class RoleTest extends Behaviour {
  private static final Role EDITOR =
      Role.named("editor").onlyTools(List.of("Read", "Edit")).build();

  private final List<AgentRequest> plainRequests = new CopyOnWriteArrayList<>();

  /** A runtime without the web, which says nothing of its own about restrictions. */
  private final AgentRuntime plain =
      new AgentRuntime() {
        @Override
        public String name() {
          return "plain";
        }

        @Override
        public Set<Capability> capabilities() {
          return Set.of(Capability.READ_ONLY);
        }

        @Override
        public Optional<String> refusal(Role role) {
          return role.tools().contains("WebFetch")
              ? Optional.of("has no tool WebFetch")
              : AgentRuntime.super.refusal(role);
        }

        @Override
        public AgentResult call(AgentRequest request, AgentContext context) {
          plainRequests.add(request);
          return AgentResult.ofText("plain");
        }
      };

  @BeforeEach
  protected void runtimes() {
    builder.runtime(plain);
    fake.onAny().answer("done");
  }

  private static AgentStep<String> work(Flow flow, Role role) {
    return flow.agent("work").role(role).prompt("Work.");
  }

  private void refusedAtTheStart(Body<?> body, String... words) {
    assertThatThrownBy(
            () ->
                run(
                    flow -> {
                      flow.agent("first").prompt("Paid for.");
                      return body.define(flow);
                    }))
        .isInstanceOf(DefinitionException.class)
        .hasMessageContainingAll(words);
    assertThat(fake.requests()).isEmpty();
    assertThat(plainRequests).isEmpty();
  }

  @Test
  protected void aToolThatTheRuntimeLacksIsRefusedAtTheStart() {
    refusedAtTheStart(
        flow ->
            work(flow, Role.named("scout").addTools("WebFetch").build()).route(Route.to("plain")),
        "'plain' has no tool WebFetch",
        "'scout'");
  }

  @Test
  protected void soIsARestrictionThatItCannotKeepAlsoForACritic() {
    refusedAtTheStart(
        flow -> work(flow, EDITOR).route(Route.to("plain")),
        "cannot hold its agent to the tools [Read, Edit]");
    builder.role(
        Role.named("critic").addRoutes(Route.to("plain")).addDeniedTools("Write", "Bash").build());
    refusedAtTheStart(
        flow -> flow.agent("work").prompt("Work.").critic(Critic.agent("It is right.")),
        "its critic",
        "from Bash,");
  }

  @Test
  protected void aRoleThatCannotBeLoadedIsRefusedWhateverItsStepBrings() {
    builder.role(Role.named("editor").problem("editor.md:3: not valid YAML.").build());
    refusedAtTheStart(flow -> work(flow, EDITOR), "'editor' cannot be loaded: editor.md:3");
  }

  @Test
  protected void aComputedWorkflowIsStoppedAtTheCallAndNoAttemptToleratesThat() {
    Workflow<String, String> inner =
        Workflow.define(
            "inner",
            String.class,
            String.class,
            (flow, in) -> work(flow, EDITOR).route(Route.to("plain")));
    RunResult<JsonNode> result =
        run(
            flow ->
                flow.attempt(
                    "try", f -> f.call("inner", Ref.of("").map(unused -> inner), Ref.of(""))));
    assertThat(failures(result)).containsExactly("try/inner/work FATAL");
    assertThat(plainRequests).isEmpty();
  }

  @Test
  protected void aRouteThatRefusesTheRoleIsPassedOver() {
    builder.role(Role.named("editor").addRoutes(Route.to("plain"), Route.to("fake")).build());
    assertThat(run(flow -> work(flow, EDITOR)).succeeded()).isTrue();
    assertThat(plainRequests).isEmpty();
    assertThat(fake.requests().getFirst().onlyTools()).isEqualTo(EDITOR.onlyTools());
  }

  @Test
  protected void aReadOnlyStepKeepsTheRestrictionAndOptionalToolsGoWhereTheyExist() {
    assertThat(
            run(flow -> {
                  flow.agent("look")
                      .role(EDITOR)
                      .route(Route.to("plain"))
                      .readOnly()
                      .prompt("Look.");
                  return work(
                          flow,
                          Role.named("scout").addOptionalTools("WebFetch", "Calculator").build())
                      .route(Route.to("plain"));
                })
                .succeeded())
        .isTrue();
    assertThat(plainRequests.getLast().tools()).containsExactly("Calculator");
  }

  @Test
  protected void aStepCannotGrantWhatTheHostsRoleRulesOut() {
    builder.role(EDITOR);
    run(
        flow ->
            work(
                    flow,
                    Role.named("editor")
                        .addTools("WebFetch")
                        .addOptionalTools("WebSearch")
                        .addCommands("make")
                        .build())
                .mayRun("mvn verify"));
    assertThat(fake.requests().getFirst().tools()).isEmpty();
    assertThat(fake.requests().getFirst().commands()).isEmpty();
  }

  @Test
  protected void theHostCanAddToARestrictedRoleButLiftsNoDenial() {
    builder.role(
        Role.named("editor").addTools("WebFetch", "WebSearch").addCommands("make").build());
    run(
        flow ->
            work(flow, Role.named("editor").from(EDITOR).addDeniedTools("WebSearch").build())
                .mayRun("mvn verify"));
    AgentRequest request = fake.requests().getFirst();
    assertThat(request.tools()).containsExactly("WebFetch");
    assertThat(request.commands()).containsExactly("make");
    assertThat(request.onlyTools().orElseThrow()).contains("Read", "WebFetch", "Bash(make *)");
    assertThat(request.deniedTools()).containsExactly("WebSearch");
  }

  @Test
  protected void ofTwoListsOnlyWhatIsInBothIsLeft() {
    builder.role(Role.named("editor").onlyTools(List.of("Read", "Write", "Bash")).build());
    run(
        flow ->
            work(
                flow,
                Role.named("editor").onlyTools(List.of("Read", "Edit", "Bash(make *)")).build()));
    assertThat(fake.requests().getFirst().onlyTools()).hasValue(List.of("Read", "Bash(make *)"));
  }
}
