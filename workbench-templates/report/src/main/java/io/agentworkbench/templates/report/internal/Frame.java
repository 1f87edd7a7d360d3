package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;

/** What all pages share: the head, the bar at the top, the style, the script and the policy. */
public final class Frame {
  static final Frame SAVED = new Frame(resource("page.css"), resource("page.js"), "'none'");

  public static final Frame SERVED =
      new Frame(
          SAVED.style + resource("served.css"),
          SAVED.script + resource("live.js") + resource("forms.js") + resource("comments.js"),
          "'self'");

  private final String style;
  private final String script;
  private final String policy;

  private Frame(String style, String script, String connections) {
    this.style = style;
    this.script = script;
    // The bars of the timeline are placed by attributes, which can load nothing under this policy.
    policy =
        "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; connect-src %s; style-src %s; style-src-attr 'unsafe-inline'; script-src %s"
            .formatted(connections, hash(style), hash(script));
  }

  /** A second line of defence: the browser would load nothing, and run no other script. */
  public String policy() {
    return policy;
  }

  /** A served page, whose bar leads home. Drafts are kept apart for each {@code person}. */
  public static String served(String title, String person, Object bar, Html main) {
    Html home = tag("a.home", "Workbench").with("href", "./");
    Html offline =
        tag("p.offline.warn", "The server does not answer. What you have typed is kept.")
            .with("id", "offline")
            .with("role", "status")
            .flag("hidden", true);
    return SERVED.page(
        title,
        tag("header", home, bar),
        tag("noscript", "These pages need JavaScript to act and to stay current."),
        offline,
        main.with("data-person", person));
  }

  String page(String title, Html header, Object... rest) {
    Html head =
        tag(
            "head",
            tag("meta").with("charset", "utf-8"),
            tag("meta").with("http-equiv", "Content-Security-Policy").with("content", policy),
            tag("meta").with("http-equiv", "x-dns-prefetch-control").with("content", "off"),
            tag("meta").with("name", "referrer").with("content", "no-referrer"),
            tag("meta")
                .with("name", "viewport")
                .with("content", "width=device-width,initial-scale=1"),
            tag("title", title),
            tag("link").with("rel", "icon").with("href", "data:,"),
            tag("style", new Html.Raw(style)));
    header.add(
        tag("button.scripted", tag("span", "Dark"))
            .with("id", "theme")
            .with("aria-label", "Dark")
            .with("aria-pressed", "false"));
    Html body = tag("body", header).add(rest).add(tag("script", new Html.Raw(script)));
    return "<!doctype html>\n" + tag("html", head, body).with("lang", "en").markup() + "\n";
  }

  private static String hash(String text) {
    byte[] digest = Hashing.sha256().hashString(text, UTF_8).asBytes();
    return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
  }

  /** With the line ends that a browser hashes, however git checked the file out. */
  private static String resource(String name) {
    try (InputStream in = requireNonNull(Frame.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
