package io.agentworkbench.templates.blocks.internal.acceptance;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import io.agentworkbench.ActionContext;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.blocks.AcceptanceReport.Status;
import io.agentworkbench.templates.internal.browser.Surface;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One tester at one running product. It knows which item is being tried, and a new one knows none:
 * so an agent that goes on after a crash must start its item again, and is told why.
 */
final class Session implements AutoCloseable {
  /** Even with every character escaped, a result stays below the size at which it is cut. */
  private static final int LONGEST_SCREEN = 12_000;

  private static final int LONGEST_TARGETS = 4_000;
  private static final int LONGEST_WORDS = 2_000;
  private static final int MOST_STEPS = 40;
  private static final int LONGEST_STEP = 100;
  private static final String PROBE = "wombat";
  private static final CharMatcher UNPRINTABLE =
      CharMatcher.javaIsoControl().and(CharMatcher.noneOf("\n\t"));

  /** Something done to the surface. */
  interface Move {
    void on(Surface surface) throws IOException, InterruptedException;
  }

  private interface Work {
    Seen run() throws IOException, InterruptedException;
  }

  private final Recipe recipe;
  private final ActionContext context;
  private final String tree;
  private final Optional<LogIn> logIn;
  private final RunningProduct product;
  private final List<String> steps = new ArrayList<>();

  /** By item. A crash stands, whatever comes of a further try. */
  private final Map<String, Seen.Verdict> crashes = new HashMap<>();

  private String item = "";

  /** Whether the product was running when the tester last heard of it. */
  private boolean up;

  Session(Recipe recipe, ActionContext context) throws IOException {
    this.recipe = recipe;
    this.context = context;
    tree = context.workspace().digest();
    logIn = LogIn.read(context);
    product = new RunningProduct(recipe, context);
  }

  /** Where the engine keeps a screenshot, in the run's folder. */
  static String kept(String digest) {
    return "acceptance/" + digest + ".png";
  }

  static String digest(byte[] png) {
    return Hashing.sha256().hashBytes(png).toString();
  }

  Seen start(String id) throws InterruptedException {
    Optional<Seen> late = lateCrash();
    if (late.isPresent()) {
      return late.get();
    }
    item = id;
    steps.clear();
    return guarded(
        () -> {
          try {
            product.start();
          } catch (RunningProduct.Ended e) {
            throw e;
          } catch (IOException e) {
            return down(e, false);
          }
          if (recipe.server()) {
            product.surface().go("/");
          }
          return seen(look(), Optional.empty());
        });
  }

  /** One that came after the last look belongs to that item. A restart would hide it. */
  private Optional<Seen> lateCrash() throws InterruptedException {
    try {
      if (up) {
        product.surface();
      }
    } catch (RunningProduct.Ended e) {
      if (e.crashed) {
        String why = down(e, true).problem() + "\nThat fails the last item. Call start again.";
        return Optional.of(new Seen(item, "", "", why, Optional.ofNullable(crashes.get(item))));
      }
    } catch (IOException notStarted) {
      // The start says so.
    }
    return Optional.empty();
  }

  Seen look(String id) throws InterruptedException {
    require(id);
    return guarded(() -> seen(look(), Optional.empty()));
  }

  Seen act(String id, String step, Move move) throws InterruptedException {
    require(id);
    if (steps.size() >= MOST_STEPS) {
      throw new WorkbenchException(
          "An item has " + MOST_STEPS + " steps at most. Report it, or start it again.");
    }
    return guarded(
        () -> {
          move.on(product.surface());
          steps.add(clean(step, LONGEST_STEP));
          return seen(look(), Optional.empty());
        });
  }

  /**
   * The tester chooses the fields, so a word is typed first, to see that the password's hides it.
   */
  Seen logIn(String id, String nameField, String passwordField) throws InterruptedException {
    LogIn given =
        logIn.orElseThrow(
            () ->
                new WorkbenchException(
                    "The user's file does not hold a name and a password on two lines. Say so."));
    return act(
        id,
        "enter the user's log-in",
        surface -> {
          surface.type(passwordField, PROBE);
          if (Ascii.toLowerCase(surface.look().text()).contains(PROBE)) {
            surface.type(passwordField, "");
            throw new IOException(
                "'" + passwordField + "' shows what is typed, so it gets no password.");
          }
          surface.type(passwordField, given.password);
          if (!nameField.isBlank()) {
            surface.type(nameField, given.name);
          }
        });
  }

  Seen report(String id, boolean passed, String happened, String quote)
      throws InterruptedException {
    require(id);
    if (happened.isBlank() || (passed && Seen.plain(quote).isEmpty())) {
      throw new WorkbenchException(
          "Say what happened and, for a pass, quote the text that shows it.");
    }
    if (crashes.containsKey(id)) {
      throw new WorkbenchException("The product has crashed at this item, so it has failed.");
    }
    return guarded(
        () -> {
          Surface.Sight sight = look();
          if (!mask(sight.text()).equals(context.mask(sight.text()))) {
            throw new IOException(
                "The screen shows the user's password, so no screenshot is kept.");
          }
          String screen = clean(sight.text(), LONGEST_SCREEN);
          if (!Seen.shows(screen, quote)) {
            throw new IOException(
                "Nothing is recorded: the screen does not show that quote. Look again.");
          }
          if (passed
              && !Seen.shows(Seen.ofProduct(screen), quote)
              && !quote.contains(Surface.TYPED.strip())) {
            throw new IOException(
                "Nothing is recorded: you typed that yourself. Quote what the product shows or, if the item is that a field keeps its text, that field's whole line.");
          }
          String name = digest(sight.png());
          Files.write(ConfinedPaths.fresh(context.runFolder(), kept(name)), sight.png());
          return seen(
              sight,
              Optional.of(
                  new Seen.Verdict(
                      passed ? Status.PASSED : Status.FAILED,
                      clean(happened, LONGEST_WORDS),
                      clean(quote, LONGEST_WORDS),
                      List.copyOf(steps),
                      tree,
                      product.port(),
                      name)));
        });
  }

  private void require(String id) {
    if (id.isEmpty() || !id.equals(item)) {
      throw new WorkbenchException(
          (item.isEmpty()
                  ? "The product is started afresh, and has none of your earlier actions."
                  : "That is not the item that you started last.")
              + " Call start for this item, and do all its steps from the beginning.");
    }
  }

  /** The product must still be running afterwards, or what was seen may be another's. */
  private Surface.Sight look() throws IOException, InterruptedException {
    Surface.Sight sight = product.surface().look();
    product.surface();
    return sight;
  }

  private Seen guarded(Work work) throws InterruptedException {
    try {
      return work.run();
    } catch (RunningProduct.Ended e) {
      return down(e, e.crashed);
    } catch (IOException e) {
      // Without its cause, whose message is not masked.
      throw new WorkbenchException(clean(String.valueOf(e.getMessage()), LONGEST_WORDS));
    }
  }

  private Seen down(IOException cause, boolean crashed) {
    String why = clean(String.valueOf(cause.getMessage()), LONGEST_SCREEN / 2);
    up = false;
    if (!crashed) {
      return new Seen(item, "", "", why, Optional.empty());
    }
    var verdict =
        new Seen.Verdict(Status.FAILED, why, "", List.copyOf(steps), tree, product.port(), "");
    crashes.putIfAbsent(item, verdict);
    return new Seen(item, "", "", why, Optional.ofNullable(crashes.get(item)));
  }

  private Seen seen(Surface.Sight sight, Optional<Seen.Verdict> verdict) {
    up = true;
    return new Seen(
        item,
        clean(sight.text(), LONGEST_SCREEN),
        verdict.isPresent() ? "" : clean(sight.targets(), LONGEST_TARGETS),
        "",
        verdict);
  }

  private String clean(String text, int longest) {
    return Ascii.truncate(UNPRINTABLE.removeFrom(mask(text)), longest, Seen.CUT);
  }

  private String mask(String text) {
    return context.mask(logIn.map(it -> it.mask(text)).orElse(text));
  }

  @Override
  public void close() throws IOException {
    product.close();
  }
}
