package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Role;
import io.agentworkbench.spi.AgentRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Who answers an agent step where that is computed, and who turns out to have answered. */
public class AuthorTest extends Behaviour {
  private static final Role READER = Role.named("reader").readOnly(true).build();

  @Test
  protected void aComputedRoleBringsItsInstructionsAndRestrictions() {
    fake.onAny().answer("done");
    builder.role(READER);
    Role expert = Role.named("expert").instructions("Think hard.").build();
    run(
        flow -> {
          flow.agent("listed").role(Ref.of("expert"), List.of(READER, expert)).prompt("Work.");
          flow.agent("named").role(Ref.of("reader"), "expert", "reader").prompt("Work.");
          return flow.agent("open").role(Ref.of("reader")).prompt("Work.");
        });
    assertThat(fake.requests())
        .map(request -> request.role().orElseThrow() + " " + request.readOnly())
        .containsExactly("expert false", "reader true", "reader true");
    assertThat(fake.requests().getFirst().prompt()).contains("Think hard.");
  }

  @Test
  protected void aComputedRoleThatIsNotAmongThePossibleOnesCallsNobody() {
    builder.role(READER);
    var unlisted = run(flow -> flow.agent("work").role(Ref.of("reader"), "expert").prompt("Work."));
    assertThat(failures(unlisted)).containsExactly("work DEFINITION");
    var unknown = run(flow -> flow.agent("work").role(Ref.of("raeder")).prompt("Work."));
    assertThat(unknown.failures().getFirst().message()).contains("'raeder' is not one of [reader]");
    assertThat(steps()).isEmpty();
  }

  @Test
  protected void aComputedRoleIsHeldToItsStepAtTheCall() {
    builder.role(READER);
    var result =
        run(flow -> flow.agent("work").role(Ref.of("reader")).mayWrite("src").prompt("Work."));
    assertThat(failures(result)).containsExactly("work FATAL");
    assertThat(steps()).isEmpty();
  }

  @Test
  protected void anOptionalCallIsContinuedOnlyIfThereIsOne() {
    fake.onAny().answer("done");
    run(
        flow ->
            flow.<Optional<AgentCall>>loop(
                    "turn",
                    Ref.of(Optional.empty()),
                    (round, last) ->
                        round
                            .agent("write")
                            .prompt("Write.")
                            .continuingIfPresent(last)
                            .call()
                            .map(Optional::of))
                .maxRounds(2));
    assertThat(fake.requests())
        .map(AgentRequest::session)
        .containsExactly(Optional.empty(), Optional.of("session of turn#1/write"));
  }

  @Test
  protected void anAnswerComesWithAllItsAttemptsButNotItsCritics() {
    fake.onRole("critic").reject("Too few.").accept();
    fake.onStep("count").answer("not a number").answer(1).answer(2);
    var waiting =
        run(
            flow -> {
              var answered =
                  flow.agent("count", Integer.class)
                      .prompt("Count.")
                      .critic(Critic.agent("Enough."))
                      .answered();
              flow.approval("go-on").showing(answered);
              return flow.task(
                  "tell",
                  answered,
                  String.class,
                  (it, context) ->
                      it.value()
                          + " by "
                          + it.call().id()
                          + " of "
                          + it.attempts().stream().map(AgentCall::id).toList());
            });
    var result = backend.answer(waiting.questions().getFirst(), Reply.approve("ann"));
    assertThat(result.output()).isEqualTo(json("2 by count@2 of [count@1, count@1.1, count@2]"));
  }

  @Test
  protected void aConstantIsPassedLikeAnyOtherData() {
    fake.onAny().answer("done");
    Object ref = Ref.of("later");
    run(
        flow ->
            flow.agent("work")
                .prompt("Work.")
                .with("most", 3)
                .with("none", Optional.empty())
                .with("ref", ref));
    assertThat(fake.requests().getFirst().data())
        .isEqualTo(Map.of("most", json(3), "ref", json("later")));
  }
}
