package io.agentworkbench.templates.report.internal;

import io.agentworkbench.run.Question;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What a served page has beyond a saved one. It holds only what its reader has opened or searched
 * for, and asks for itself again when that or the run changes.
 *
 * @param person who reads it
 * @param stamp stands for the state of the run that it shows
 * @param open the keys of the folds that the reader has opened
 * @param only the marks that a step must have to be listed
 * @param controls the forms with which the reader acts on the run
 * @param review the address at which a question is answered
 */
public record Live(
    String person,
    String stamp,
    Set<String> open,
    String search,
    Set<String> only,
    Html controls,
    Function<Question, String> review) {
  boolean filters() {
    return !search.isEmpty() || !only.isEmpty();
  }

  /** Gives a fold its content only once it has been opened. */
  Html lazy(Html fold, String key, Supplier<?> content) {
    return lazy(fold, key, open.contains(key), content);
  }

  static Html lazy(Html fold, String key, boolean wanted, Supplier<?> content) {
    return fold.with("data-lazy", key)
        .flag("open", wanted)
        .add(wanted ? content.get() : Html.tag("p.quiet.loading", "Loading…"));
  }
}
