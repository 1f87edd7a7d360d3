package io.agentworkbench.templates.develop.internal.visual;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.develop.Browser;
import io.agentworkbench.templates.develop.Screen;
import io.agentworkbench.templates.develop.internal.state.Capture;
import io.agentworkbench.templates.internal.browser.BrowserSupport;
import io.agentworkbench.templates.internal.browser.BrowserSupport.Image;
import io.agentworkbench.workspace.CleanCopy;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Captures each screen of a task, saves the image, and compares it with the reference. */
public final class Screenshots {
  private static final Set<String> LOCAL_HOSTS = Set.of("localhost", "127.0.0.1", "[::1]");
  private static final int PAGE_WIDTH = 1280;
  private static final int PAGE_HEIGHT = 800;

  /**
   * One pass over the screens.
   *
   * @param name of the first screen's file; the others get their number after it
   * @param start the digest of the tree before the task's first write
   * @param fromUser whether the user named the pages. Those that an agent named must be local.
   */
  public record Order(
      String name,
      String folder,
      List<Screen> screens,
      String start,
      boolean fromUser,
      boolean implementerSeesImages) {}

  private Screenshots() {}

  public static Action<Order, Capture> action(Browser browser) {
    return Action.of(
        "capture",
        Order.class,
        Capture.class,
        (order, context) -> capture(browser, order, context));
  }

  /** Whether a reference is an HTML page, and not an image. */
  public static boolean isPage(String reference) {
    return reference.matches("(?is).*\\.html?");
  }

  private static Capture capture(Browser browser, Order order, ActionContext context)
      throws InterruptedException {

    if (order.screens().isEmpty()) {
      return new Capture(order.name(), List.of(), "the task names no reference image");
    }
    if (!order.implementerSeesImages()) {
      return new Capture(
          order.name(), List.of(), "the implementer's runtime cannot show images to its model");
    }
    List<Capture.Comparison> comparisons = new ArrayList<>();
    try {
      for (Screen screen : order.screens()) {
        String file =
            order.folder()
                + order.name()
                + (comparisons.isEmpty() ? "" : "-" + (comparisons.size() + 1))
                + ".png";
        URI address = address(screen.target(), order.fromUser(), context);
        if (file(context.workspace().root(), screen.reference())
            .toUri()
            .getPath()
            .equals(address.getPath())) {
          throw new IOException(
              "the target " + screen.target() + " is the reference itself, and not a page");
        }
        String reference = screen.reference();
        if (isPage(reference)) {
          reference = order.folder() + "reference-" + (comparisons.size() + 1) + ".png";
          Files.write(
              ConfinedPaths.fresh(context.workspace().root(), reference),
              original(browser, screen, order.start(), context));
        }
        comparisons.add(compare(browser, screen, reference, address, file, context));
      }
    } catch (IOException | URISyntaxException e) {
      return new Capture(
          order.name(), List.of(), Objects.requireNonNullElse(e.getMessage(), e.toString()));
    }
    comparisons.sort(Comparator.comparingDouble(Capture.Comparison::difference).reversed());
    return new Capture(order.name(), comparisons, "");
  }

  /** From the tree as it was, or an edit of a shared style sheet could make the two pages match. */
  private static byte[] original(
      Browser browser, Screen screen, String start, ActionContext context)
      throws IOException, InterruptedException {
    try (CleanCopy copy = context.cleanCopy()) {
      List<String> changed =
          context.workspace().changesSince(start).stream().map(FileChange::path).toList();
      if (!changed.isEmpty()) {
        copy.revert(start, changed);
      }
      int width = screen.width() > 0 ? screen.width() : PAGE_WIDTH;
      URI page =
          ConfinedPaths.existing(copy.root(), screen.reference())
              .orElseThrow(
                  () ->
                      new IOException(
                          "git ignores the reference "
                              + screen.reference()
                              + ", or it is newer than the task"))
              .toUri();
      return browser.capture(
          new Browser.Shot(page, width, PAGE_HEIGHT, 1, screen.scrollY(), ""), context);
    }
  }

  private static Capture.Comparison compare(
      Browser browser,
      Screen screen,
      String wanted,
      URI address,
      String file,
      ActionContext context)
      throws IOException, InterruptedException {
    Path root = context.workspace().root();
    Image reference = image(Files.readAllBytes(file(root, wanted)), wanted);
    int width = screen.width() > 0 ? screen.width() : reference.width();
    double scale = (double) reference.width() / width;
    int height = (int) Math.round(reference.height() / scale);
    byte[] png =
        browser.capture(
            new Browser.Shot(address, width, height, scale, screen.scrollY(), screen.setup()),
            context);
    Files.write(ConfinedPaths.fresh(root, file), png);
    Pixels.Difference difference = Pixels.compare(reference, image(png, file));
    return new Capture.Comparison(
        screen.name(),
        wanted,
        file,
        width + "x" + height,
        difference.share(),
        difference.regions());
  }

  private static URI address(String target, boolean fromUser, ActionContext context)
      throws IOException, URISyntaxException {
    if (target.matches("(?is)https?://.*")) {
      URI address = new URI(target);
      if (!fromUser && !LOCAL_HOSTS.contains(String.valueOf(address.getHost()))) {
        throw new IOException(
            target + " is not on localhost. To capture it, name it in the request's screens");
      }
      return address;
    }
    String path = target.replaceFirst("(?s)[?#].*", "");
    return new URI(
        file(context.workspace().root(), path).toUri() + target.substring(path.length()));
  }

  private static Path file(Path root, String path) throws IOException {
    return ConfinedPaths.existing(root, path)
        .orElseThrow(() -> new IOException("the repository has no file " + path));
  }

  private static Image image(byte[] bytes, String path) throws IOException {
    return BrowserSupport.load()
        .decode(bytes)
        .orElseThrow(() -> new IOException(path + " is not a PNG or JPEG image"));
  }
}
