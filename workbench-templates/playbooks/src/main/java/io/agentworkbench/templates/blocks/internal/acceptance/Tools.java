package io.agentworkbench.templates.blocks.internal.acceptance;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.Action;
import io.agentworkbench.templates.internal.browser.Surface;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The tester's tools. They change only a throw-away copy of the product, so they count as
 * read-only, and the engine never answers one from an earlier call's record.
 */
public final class Tools {
  private static final String TARGET = "A name from 'targets', text on the screen, or x,y.";

  /** For the clean copy and its dependencies, besides the product's own time to start. */
  private static final Duration INSTALLING = Duration.ofMinutes(15);

  private record Item(String item) {}

  private record Click(String item, @JsonPropertyDescription(TARGET) String target) {}

  private record Type(String item, @JsonPropertyDescription(TARGET) String target, String text) {}

  private record Press(String item, Surface.Key key) {}

  private record Go(String item, @JsonPropertyDescription("Such as /cart?page=2.") String path) {}

  private record Fields(
      String item,
      @JsonPropertyDescription(TARGET + " Empty if there is none.") String nameField,
      @JsonPropertyDescription(TARGET) String passwordField) {}

  private record Report(
      String item,
      boolean passed,
      @JsonPropertyDescription("What the product did.") String happened,
      @JsonPropertyDescription("The text now on the screen that decides it, copied exactly.")
          String quote) {}

  private interface Use<I> {
    Seen of(Session session, I input) throws InterruptedException;
  }

  private final Recipe recipe;
  private final List<Action<?, ?>> all = new ArrayList<>();

  private Tools(Recipe recipe) {
    this.recipe = recipe;
  }

  public static List<Action<?, ?>> of(Recipe recipe, boolean hasLogIn) {
    Tools tools = new Tools(recipe);
    tools.add(
        "start",
        Item.class,
        "Begins an item of the checklist, by its id, and shows the product.",
        (session, it) -> session.start(it.item));
    tools.add(
        "look",
        Item.class,
        "Shows the product again, as when it was still busy.",
        (session, it) -> session.look(it.item));
    tools.add(
        "click",
        Click.class,
        "Clicks, and shows what comes of it.",
        (session, it) -> session.act(it.item, "click " + it.target, on -> on.click(it.target)));
    tools.add(
        "type",
        Type.class,
        "Replaces the text of a field, or chooses a list's option by its label.",
        (session, it) ->
            session.act(
                it.item,
                "type '" + it.text + "' into " + it.target,
                on -> on.type(it.target, it.text)));
    tools.add(
        "press",
        Press.class,
        "Presses a key.",
        (session, it) -> session.act(it.item, "press " + it.key, on -> on.press(it.key)));
    if (recipe.server()) {
      tools.add(
          "go",
          Go.class,
          "Opens a path of the product's server.",
          (session, it) -> session.act(it.item, "go to " + it.path, on -> on.go(it.path)));
    }
    if (hasLogIn) {
      tools.add(
          "log_in",
          Fields.class,
          "Fills in the name and password that the user has given. Then submit the form.",
          (session, it) -> session.logIn(it.item, it.nameField, it.passwordField));
    }
    tools.add(
        "report",
        Report.class,
        "Records an item's result with a screenshot. Call it while the outcome is on the screen.",
        (session, it) -> session.report(it.item, it.passed, it.happened, it.quote));
    return List.copyOf(tools.all);
  }

  /** Whether the tool is one of these, and not one that the tester's role brings. */
  static boolean has(String name) {
    return name.matches("start|look|click|type|press|go|log_in|report");
  }

  private <I> void add(String name, Class<I> input, String description, Use<I> use) {
    Action<I, Seen> tool =
        Action.of(
                name,
                input,
                Seen.class,
                (value, call) ->
                    use.of(
                        call.shared(Session.class, lasting -> new Session(recipe, lasting)), value))
            .withDescription(description)
            .asReadOnly();
    all.add(name.equals("start") ? tool.withTimeout(recipe.startTimeout().plus(INSTALLING)) : tool);
  }
}
