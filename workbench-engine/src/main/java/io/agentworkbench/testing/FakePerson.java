package io.agentworkbench.testing;

import io.agentworkbench.Reply;
import io.agentworkbench.run.Question;
import io.agentworkbench.testing.internal.ScriptedCalls;
import io.agentworkbench.testing.internal.Wording;
import java.util.Optional;
import java.util.function.Function;

/**
 * The replies of a scripted person, named "tester", in a {@link Scenario}. One who is told to
 * {@link #hang} lets a question expire if it has a timeout, and otherwise leaves the run waiting.
 */
public final class FakePerson extends FakePart<FakePerson> {
  private static final String NAME = "tester";

  private final ScriptedCalls<Question, Reply> turns = new ScriptedCalls<>();

  FakePerson() {}

  /** Adds an approval. */
  public FakePerson approve() {
    return add("approves", question -> Reply.approve(NAME));
  }

  /** Adds a refusal to approve until these changes are made. */
  public FakePerson requestChanges(String changes) {
    return add(
        "wants changes: " + Wording.line(changes), question -> Reply.requestChanges(NAME, changes));
  }

  /** Adds a question in place of an approval. */
  public FakePerson requestClarification(String text) {
    return add(
        "wants clarification: " + Wording.line(text),
        question -> Reply.requestClarification(NAME, text));
  }

  /** Adds the value for an ask step. */
  public FakePerson answer(Object value) {
    return add("answers " + Wording.value(value), question -> Reply.value(NAME, value));
  }

  /** Adds a reply that is computed from the question. */
  public FakePerson replyWith(Function<Question, Reply> person) {
    return add("gives the computed reply", person);
  }

  private FakePerson add(String description, Function<Question, Reply> person) {
    turns.add(description, Optional.of(person::apply));
    return this;
  }

  @Override
  ScriptedCalls<Question, Reply> turns() {
    return turns;
  }

  @Override
  FakePerson self() {
    return this;
  }
}
