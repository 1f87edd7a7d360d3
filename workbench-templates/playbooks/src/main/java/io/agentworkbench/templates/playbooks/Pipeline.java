package io.agentworkbench.templates.playbooks;

import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.WorkbenchException;
import java.util.Optional;
import java.util.function.Function;

/**
 * A building block of stages in a row. Each takes the output of the one before, and has a pass
 * condition and a policy for when that is not met. For many items side by side, see {@link
 * Flow#pipeline}. Immutable.
 *
 * @param <I> the first stage's input
 * @param <O> the last stage's output
 */
public final class Pipeline<I, O> {
  /** The steps of one stage. */
  @FunctionalInterface
  public interface Work<I, O> {
    /** Lays them out. {@code feedback} is why the last try did not pass, and empty at the first. */
    Ref<? extends O> define(Flow flow, Ref<I> input, Ref<Optional<String>> feedback);
  }

  /** What happens when a stage's output does not pass. A step that fails fails the run as usual. */
  public static final class Policy {
    private final int retries;
    private final boolean ask;

    private Policy(int retries, boolean ask) {
      this.retries = retries;
      this.ask = ask;
    }

    /** Blocks the run. */
    public static Policy block() {
      return retry(0);
    }

    /** Runs the stage again with the reason, at most so many times, and then blocks the run. */
    public static Policy retry(int times) {
      if (times < 0) {
        throw new WorkbenchException("A stage's retries cannot be negative: " + times + ".");
      }
      return new Policy(times, false);
    }

    /** In place of blocking, asks a person whether to go on with the output as it is. */
    public Policy orAsk() {
      return new Policy(retries, true);
    }
  }

  private final Stage<I, O> stages;

  private Pipeline(Stage<I, O> stages) {
    this.stages = stages;
  }

  /** One without stages yet, which starts from a value of this type. */
  public static <I> Pipeline<I, I> of(Class<I> input) {
    return new Pipeline<>((flow, value) -> value);
  }

  /** One more stage. {@code pass} must be pure. */
  public <N> Pipeline<I, N> then(
      String id, Work<O, N> work, Function<? super N, Judgement> pass, Policy policy) {
    return new Pipeline<>(
        (flow, input) -> {
          Ref<O> before = stages.define(flow, input).map(value -> value);
          return flow.group(id, steps -> stage(steps, before, work, pass, policy));
        });
  }

  /** Lays out the stages, and gives the last one's output. */
  public Ref<O> run(Flow flow, String id, Ref<I> input) {
    return flow.group(id, steps -> stages.define(steps, input));
  }

  private static <I, O> Ref<O> stage(
      Flow flow,
      Ref<I> input,
      Work<I, O> work,
      Function<? super O, Judgement> pass,
      Policy policy) {
    Ref<O> first = flow.group("try", steps -> work.define(steps, input, Ref.of(Optional.empty())));
    Ref<O> output =
        policy.retries == 0
            ? first
            : flow.<O>loop(
                    "retry",
                    first,
                    (round, last) ->
                        work.define(
                            round,
                            input,
                            last.map(value -> Optional.of(pass.apply(value).evidence()))))
                .until(value -> pass.apply(value).passed())
                .maxRounds(policy.retries)
                .orLast();
    Ref<Judgement> judgement = output.map(pass);
    if (!policy.ask) {
      flow.gate("pass").judge("the stage passes", judgement);
      return output;
    }
    flow.runIf(
        "not-passed",
        judgement.map(it -> !it.passed()),
        open ->
            open.approval("go-on")
                .question("This stage did not pass. Go on with its output as it is?")
                .showing("why", judgement.map(Judgement::evidence))
                .showing("output", output));
    return output;
  }
}
