package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.spi.AgentContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Takes people's notes to a program at work, and confirms each once the program shows it in its
 * conversation.
 */
final class NoteRelay {
  /** Follows a note, since the answer to it takes the place of any earlier one. */
  static final String GO_ON =
      "Go on with the task, and end with the whole answer as it was asked for.";

  /** A way into the program. */
  interface Sender {
    void send(String note) throws IOException;
  }

  private final AgentContext context;
  private final List<String> onTheirWay = new ArrayList<>();

  NoteRelay(AgentContext context) {
    this.context = context;
  }

  void forward(Sender sender) throws IOException {
    Optional<String> note = context.nextNote();
    if (note.isPresent()) {
      onTheirWay.add(note.get());
      sender.send(note.get());
    }
  }

  /**
   * Takes in the blocks of a user's message that the program has echoed, and gives whether a note
   * is among them.
   */
  boolean echoed(JsonNode content) {
    List<String> arrived =
        onTheirWay.stream()
            .filter(
                note ->
                    content
                        .valueStream()
                        .anyMatch(block -> block.path("text").asText().contains(note)))
            .toList();
    arrived.forEach(context::noteSeen);
    return onTheirWay.removeAll(arrived);
  }

  boolean anyOnItsWay() {
    return !onTheirWay.isEmpty();
  }
}
