package io.agentworkbench.templates.markdown.internal.run;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Answered;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Role;
import io.agentworkbench.templates.internal.text.Texts;
import io.agentworkbench.templates.markdown.MarkdownReport;
import java.util.List;
import java.util.stream.Stream;

/**
 * What comes between an agent's first answer and the next step: its questions to the user, and the
 * check of the files that it was to write.
 */
public final class FollowUp {
  private static final int MAX_QUESTIONS = 10;
  private static final String REPLIED = Texts.bundled().prompt("markdown/replied");
  private static final String UNDELIVERED = Texts.bundled().prompt("markdown/undelivered");

  static final Workflow<Start, State> NONE =
      Workflow.define(
          "settled", Start.class, State.class, (flow, start) -> start.map(Start::state));

  /** The first answer, and how the promised files were before it. */
  public record Start(State state, WrittenFiles.Before before) {}

  /**
   * A step so far.
   *
   * @param commands what the author and the user have allowed it to run
   */
  public record State(
      Answer answer,
      AgentCall call,
      List<MarkdownReport.Exchange> conversation,
      List<String> commands) {
    static State of(Answered<Answer> first, List<String> commands) {
      return new State(first.value(), first.call(), List.of(), commands);
    }

    State replied(String reply, List<String> allowed) {
      return new State(
          answer,
          call,
          both(conversation, List.of(new MarkdownReport.Exchange(answer.summary(), reply))),
          both(commands, allowed));
    }

    State answered(Answered<Answer> again) {
      Answer next = again.value();
      List<String> files = both(answer.files(), next.files()).stream().distinct().toList();
      return new State(
          new Answer(next.status(), next.summary(), files), again.call(), conversation, commands);
    }

    MarkdownReport.Step report(String id) {
      return new MarkdownReport.Step(
          id, answer.done(), answer.summary(), answer.files(), conversation);
    }
  }

  private FollowUp() {}

  /** A step that reports failure is not tried again unasked: it may be half a deployment. */
  static AgentStep<Answer> agent(Flow flow, String id, Role role) {
    return flow.agent(id, Answer.class)
        .role(role)
        .critic(Critic.<Answer>judge(Answer::judge))
        .retries(0);
  }

  static boolean isNeeded(StepCall call, Answer answer) {
    return answer.waits() || !call.promised().isEmpty();
  }

  static Workflow<Start, State> of(StepCall call, Role role) {
    return Workflow.define(
        "follow-up",
        Start.class,
        State.class,
        (flow, start) -> {
          flow.source(call.source());
          Ref<State> settled = converse(flow, start.map(Start::state), role, List.of());
          if (call.promised().isEmpty()) {
            return settled;
          }
          Ref<WrittenFiles> delivery =
              settled.zip(
                  start,
                  (state, first) ->
                      new WrittenFiles(
                          state.answer().done() ? call.promised() : List.of(),
                          state.answer().files(),
                          first.before()));
          Ref<List<String>> missing =
              flow.task("files", WrittenFiles.MISSING, delivery).repeatable();
          return flow.call("missing", missing.map(files -> reminder(call, role, files)), settled);
        });
  }

  /** From here on the engine holds the agent to the files, by their paths as the step has them. */
  private static Workflow<State, State> reminder(StepCall call, Role role, List<String> missing) {
    return Workflow.define(
        "reminder",
        State.class,
        State.class,
        (flow, state) -> {
          if (missing.isEmpty()) {
            return state;
          }
          flow.source(call.source());
          AgentStep<Answer> again =
              resume(flow, "deliver", state, role, missing).prompt(UNDELIVERED);
          return converse(flow, state.zip(again.answered(), State::answered), role, missing);
        });
  }

  private static Ref<State> converse(Flow flow, Ref<State> first, Role role, List<String> due) {
    return flow.<State>loop(
            "questions",
            first,
            (round, state) -> {
              Ref<State> replied =
                  round.branch(
                      "wants",
                      state.map(now -> now.answer().status() == Answer.Status.COMMAND_REFUSED),
                      permission -> allow(permission, state),
                      reply ->
                          state.zip(
                              reply.ask(
                                  "question",
                                  state.map(now -> now.answer().summary()),
                                  Shape.of(String.class)),
                              (now, text) -> now.replied(text, List.of())));
              AgentStep<Answer> again =
                  resume(round, "continue", replied, role, due)
                      .prompt(REPLIED)
                      .with("conversation", replied.map(State::conversation));
              return replied.zip(again.answered(), State::answered);
            })
        .until(state -> !state.answer().waits())
        .maxRounds(MAX_QUESTIONS);
  }

  private static Ref<State> allow(Flow flow, Ref<State> state) {
    Ref<List<String>> commands =
        state.map(
            now ->
                now.answer()
                    .summary()
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .toList());
    Ref<Reply> reply =
        flow.approval("commands")
            .mayRefuse()
            .question("May the agent run these commands in this step?")
            .showing("commands", commands);
    return state.zip(
        reply,
        commands,
        (now, given, asked) ->
            given.approved()
                ? now.replied("You may run them.", asked)
                : now.replied("You may not run them. " + given.text(), List.of()));
  }

  private static AgentStep<Answer> resume(
      Flow flow, String id, Ref<State> state, Role role, List<String> due) {
    AgentStep<Answer> step =
        agent(flow, id, role).continuing(state.map(State::call)).mayRun(state.map(State::commands));
    return due.isEmpty() ? step : step.producesIf(Answer::done, due.toArray(String[]::new));
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
