package io.agentworkbench.examples;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import java.util.List;

/** Routes a ticket by its kind, and polishes a reply for a bounded number of rounds. */
public final class Triage {
  public enum Kind {
    BUG,
    QUESTION,
    SPAM
  }

  public record Draft(String text, List<String> doubts) {
    boolean sure() {
      return doubts.isEmpty();
    }
  }

  private Triage() {}

  public static Workflow<String, Draft> workflow() {
    return Workflow.define("triage", String.class, Draft.class, Triage::steps);
  }

  static Ref<Draft> steps(Flow flow, Ref<String> ticket) {
    Ref<Kind> kind = flow.agent("sort", Kind.class).prompt("Sort it.").with("ticket", ticket);
    Ref<Draft> first =
        flow.branch("route", kind, Kind.class, Draft.class)
            .on(Kind.BUG, f -> f.agent("diagnose", Draft.class).prompt("Why?").with("bug", ticket))
            .on(
                Kind.QUESTION,
                f -> f.agent("reply", Draft.class).prompt("Reply.").with("to", ticket))
            .on(Kind.SPAM, f -> Ref.of(new Draft("Closed.", List.of())));
    Ref<Draft> last =
        flow.loop("polish", first, Triage::research).until(Draft::sure).maxRounds(2).orLast();
    flow.blockIf("empty", last, draft -> draft.text().isBlank(), "There is nothing to send.");
    flow.tolerate("doubts", last.map(Draft::doubts));
    return last;
  }

  static Ref<Draft> research(Flow flow, Ref<Draft> draft) {
    return flow.agent("research", Draft.class).prompt("Settle the doubts.").with("draft", draft);
  }
}
