package io.agentworkbench.templates.playbooks.internal.swarm;

import io.agentworkbench.templates.blocks.Diff;
import java.util.ArrayList;
import java.util.List;

/**
 * A disagreement between the parts. It stays open until a requirement or a person decides it.
 *
 * @param forPerson whether the coordinator has no say in it
 * @param decision with what or who decided; empty while it is open
 */
public record Conflict(String id, String text, boolean forPerson, String decision) {
  /** Those that workers raised, and those that the engine sees in the tree. */
  static List<Conflict> among(List<Part> parts, Diff now) {
    List<Conflict> all = new ArrayList<>();
    for (Part part : parts) {
      part.answer()
          .conflicts()
          .forEach(text -> add(all, part.worker().name() + ": " + text, false));
      List<String> overwritten = part.overwritten(now);
      if (!overwritten.isEmpty()) {
        add(
            all,
            "Someone else changed %s after its owner, %s, had finished."
                .formatted(String.join(", ", overwritten), part.worker().name()),
            true);
      }
    }
    return all;
  }

  /**
   * The conflicts after the coordinator has spoken. A ruling counts only if it rests on a
   * requirement.
   */
  static List<Conflict> ruled(List<Conflict> before, Reconciliation said, Split split) {
    List<Conflict> all = new ArrayList<>();
    for (Conflict conflict : before) {
      all.add(
          said.rulings().stream()
              .filter(
                  ruling ->
                      ruling.conflict().equals(conflict.id)
                          && conflict.open()
                          && !conflict.forPerson)
              .filter(
                  ruling ->
                      split.numbered().containsKey(ruling.requirement())
                          && !ruling.decision().isBlank())
              .findFirst()
              .map(ruling -> conflict.decided(ruling.requirement(), ruling.decision()))
              .orElse(conflict));
    }
    said.newConflicts().forEach(text -> add(all, text, true));
    return all;
  }

  static List<String> lines(List<Conflict> conflicts) {
    return conflicts.stream()
        .map(it -> (it.id + ". " + it.text + " " + it.decision).strip())
        .toList();
  }

  boolean open() {
    return decision.isEmpty();
  }

  Conflict decided(String by, String how) {
    return new Conflict(id, text, forPerson, "Decided by " + by + ": " + how);
  }

  private static void add(List<Conflict> all, String text, boolean forPerson) {
    if (!text.isBlank()) {
      all.add(new Conflict("C" + (all.size() + 1), text, forPerson, ""));
    }
  }
}
