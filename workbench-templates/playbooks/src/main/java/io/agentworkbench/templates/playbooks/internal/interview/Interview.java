package io.agentworkbench.templates.playbooks.internal.interview;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.text.Texts;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Listen, ask about what is missing, and listen again. */
public record Interview(List<Wanted> facts, int maxRounds, Texts texts)
    implements Stage<String, Map<String, String>> {
  /** A required fact. */
  public record Wanted(String name, String question) {}

  record Fact(
      String name,
      @JsonPropertyDescription("The fact, worded so that it can stand in a document.") String value,
      @JsonPropertyDescription(
              "The words that say so, copied exactly from the material or a reply.")
          String quote) {}

  record Heard(
      @JsonPropertyDescription("Every required fact that has been given, in any round.")
          List<Fact> facts,
      @JsonPropertyDescription("What to ask next. Empty if nothing is missing.") String question) {}

  record Exchange(String question, String reply) {}

  private record State(List<Exchange> exchanges, Map<String, String> known, String question) {}

  public Interview {
    if (maxRounds < 0) {
      throw new WorkbenchException(
          "The rounds of an interview cannot be negative: " + maxRounds + ".");
    }
  }

  public Interview and(String name, String question) {
    if (name.isBlank()
        || question.isBlank()
        || facts.stream().anyMatch(it -> it.name().equals(name))) {
      throw new WorkbenchException(
          "The fact '" + name + "' needs a name of its own, and a question.");
    }
    return new Interview(
        Stream.concat(facts.stream(), Stream.of(new Wanted(name, question))).toList(),
        maxRounds,
        texts);
  }

  @Override
  public Ref<Map<String, String>> define(Flow flow, Ref<String> material) {
    Ref<State> first = listen(flow, material, Ref.of(List.of()));
    Ref<State> last =
        flow.<State>loop(
                "interview",
                first,
                (round, state) -> {
                  Ref<String> reply =
                      round.ask("ask", state.map(State::question), Shape.of(String.class));
                  return listen(
                      round,
                      material,
                      state.zip(
                          reply,
                          (it, words) ->
                              Stream.concat(
                                      it.exchanges().stream(),
                                      Stream.of(new Exchange(it.question(), words)))
                                  .toList()));
                })
            .until(state -> missing(state.known()).isEmpty())
            .maxRounds(maxRounds)
            .orLast();
    flow.gate("known")
        .judge(
            "the required facts are known",
            last.map(
                state -> {
                  List<String> missing = missing(state.known()).stream().map(Wanted::name).toList();
                  return missing.isEmpty()
                      ? Judgement.pass("")
                      : Judgement.fail("Still unknown: " + String.join(", ", missing));
                }));
    return last.map(this::values);
  }

  private Ref<State> listen(Flow flow, Ref<String> material, Ref<List<Exchange>> exchanges) {
    Ref<Heard> heard =
        flow.agent("listen", Heard.class)
            .role("interviewer")
            .readOnly()
            .keepAfterEdits()
            .prompt(texts.prompt("blocks/interview"))
            .with("required facts", facts)
            .with("material", material)
            .with("interview so far", exchanges);
    return heard.zip(material, exchanges, this::weigh);
  }

  /** A fact that nobody gave is dropped, so that it is asked about. */
  private State weigh(Heard heard, String material, List<Exchange> exchanges) {
    List<String> said =
        Stream.concat(Stream.of(material), exchanges.stream().map(Exchange::reply))
            .map(Interview::plain)
            .toList();
    Map<String, String> known = new TreeMap<>();
    for (Fact fact : heard.facts()) {
      String quote = plain(fact.quote());
      if (facts.stream().anyMatch(it -> it.name().equals(fact.name()))
          && !fact.value().isBlank()
          && !quote.isEmpty()
          && said.stream().anyMatch(text -> text.contains(quote))) {
        known.put(fact.name(), fact.value());
      }
    }
    boolean ownQuestion = known.size() == heard.facts().size() && !heard.question().isBlank();
    return new State(
        exchanges,
        known,
        ownQuestion
            ? heard.question()
            : missing(known).stream().map(Wanted::question).collect(joining("\n")));
  }

  private List<Wanted> missing(Map<String, String> known) {
    return facts.stream().filter(fact -> !known.containsKey(fact.name())).toList();
  }

  /** It has an entry for every fact, which the steps after the gate rely on. */
  private Map<String, String> values(State state) {
    Map<String, String> all = new TreeMap<>();
    facts.forEach(fact -> all.put(fact.name(), state.known().getOrDefault(fact.name(), "unknown")));
    return all;
  }

  private static String plain(String text) {
    return text.replaceAll("(?U)\\s+", " ").strip().toLowerCase(Locale.ROOT);
  }
}
