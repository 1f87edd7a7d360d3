package io.agentworkbench.templates.blocks;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.blocks.internal.acceptance.Recipe;
import io.agentworkbench.templates.config.internal.Sections;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How to start what a project makes, so that {@link Acceptance} can try it. Immutable. */
public final class Product {
  private static final Pattern ORIGIN =
      Pattern.compile("https?://([A-Za-z0-9]+[.-]+)*[A-Za-z0-9]+(:\\d{1,5})?/?");

  private final String command;
  private final boolean server;
  private final List<URI> allowed;
  private final Duration startTimeout;
  private final Optional<Path> browser;

  private Product(
      String command,
      boolean server,
      List<URI> allowed,
      Duration startTimeout,
      Optional<Path> browser) {
    if (command.isBlank()) {
      throw new WorkbenchException("The command that starts the product is empty.");
    }
    if (!startTimeout.isPositive()) {
      throw new WorkbenchException("The start timeout must be positive, not " + startTimeout + ".");
    }
    this.command = command;
    this.server = server;
    this.allowed = allowed;
    this.startTimeout = startTimeout;
    this.browser = browser;
  }

  /**
   * Web pages, served over HTTP by this line for {@code sh -c}. It must listen on {@code $PORT},
   * and stay in the foreground.
   */
  public static Product server(String command) {
    return new Product(command, true, List.of(), Duration.ofMinutes(2), Optional.empty());
  }

  /** A desktop program for X11, started by this line. It must stay in the foreground. */
  public static Product program(String command) {
    return new Product(command, false, List.of(), Duration.ofMinutes(2), Optional.empty());
  }

  /**
   * The one in the section {@code acceptance} of a project's configuration, if there is one.
   *
   * @throws WorkbenchException naming the file and line of a wrong setting
   */
  public static Optional<Product> ofProject(Path root) {
    YamlNode section = Sections.read(root, "acceptance");
    if (!section.isPresent()) {
      return Optional.empty();
    }
    section.allowKeys("server", "program", "allow", "startTimeout", "browser");
    Optional<Product> product = Optional.empty();
    try {
      product = Optional.of(read(section, root));
    } catch (WorkbenchException e) {
      section.problem(String.valueOf(e.getMessage()));
    }
    section.throwIfProblems();
    return product;
  }

  private static Product read(YamlNode section, Path root) {
    Optional<String> server = section.get("server").text();
    Optional<String> program = section.get("program").text();
    if (server.isPresent() == program.isPresent()) {
      throw new WorkbenchException("Give either 'server' or 'program': the line that starts it.");
    }
    Product product = server.map(Product::server).orElseGet(() -> program(program.orElseThrow()));
    product = product.allowing(section.get("allow").texts().toArray(String[]::new));
    product = section.get("startTimeout").duration().map(product::startTimeout).orElse(product);
    return section.get("browser").text().map(root::resolve).map(product::browser).orElse(product);
  }

  /** A copy whose pages may also reach these origins, such as {@code https://cdn.example.com}. */
  public Product allowing(String... origins) {
    Stream<URI> more = Stream.of(origins).map(this::origin);
    return new Product(
        command, server, Stream.concat(allowed.stream(), more).toList(), startTimeout, browser);
  }

  private URI origin(String text) {
    if (!server) {
      throw new WorkbenchException("Only a server's pages are held to origins. Remove 'allow'.");
    }
    if (!ORIGIN.matcher(text).matches() || URI.create(text).getHost() == null) {
      throw new WorkbenchException(
          "'%s' is not an origin. Give a scheme, a host and perhaps a port, as in http://localhost:8080."
              .formatted(text));
    }
    return URI.create(text);
  }

  /** A copy that has this long to answer or to show a window; two minutes by default. */
  public Product startTimeout(Duration limit) {
    return new Product(command, server, allowed, limit, browser);
  }

  /** A copy that is tried in this Chromium or Chrome; by default in one that is installed. */
  public Product browser(Path program) {
    return new Product(command, server, allowed, startTimeout, Optional.of(program));
  }

  Recipe recipe() {
    return new Recipe(command, server, allowed, startTimeout, browser);
  }
}
