package io.agentworkbench.engine.internal.workspace;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import io.agentworkbench.engine.internal.interpreter.Offer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What is known of a private checkout. It is saved before and after anything is done to a tree, and
 * read anew each time, as several processes may serve one run.
 */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
final class CheckoutNote {
  /** A move of one tree that the other has taken in. */
  record Update(String from, String to) {}

  /**
   * A merge that has begun.
   *
   * @param own the checkout's tree before it
   * @param theirs the user's tree before it
   * @param delivers whether it goes to the user's tree, and not to the checkout
   */
  record Pending(String own, String theirs, boolean delivers) {}

  /** Whether the folder is complete. */
  boolean present;

  /** The checkout's tree when it was last looked at. */
  String last = "";

  /** The latest tree that both the checkout and the user's tree descend from. */
  String shared = "";

  List<Update> updates = new ArrayList<>();

  /** The run's own deliveries to the user's tree. */
  List<Update> deliveries = new ArrayList<>();

  Optional<Pending> pending = Optional.empty();
  List<String> conflicts = List.of();

  /**
   * The checkout's tree when it was held back for a person's consent, who may edit it meanwhile.
   */
  String held = "";

  /** The updates since the last delivery. */
  int laps;

  /** The latest call that changed a tree, which gets the same answer if it comes again. */
  String key = "";

  Optional<Offer> answer = Optional.empty();

  static CheckoutNote read(RunFolder run) throws IOException {
    return Files.exists(run.checkoutNote())
        ? Disk.readJson(run.checkoutNote(), CheckoutNote.class)
        : new CheckoutNote();
  }

  void save(RunFolder run) throws IOException {
    Disk.writeJson(run.checkoutNote(), this);
  }
}
