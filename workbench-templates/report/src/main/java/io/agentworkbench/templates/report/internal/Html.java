package io.agentworkbench.templates.report.internal;

import io.agentworkbench.internal.text.PlainText;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.commonmark.renderer.html.HtmlWriter;

/** An element. A string that is put into one is always text, whoever wrote it. */
public final class Html {
  private static final Set<String> VOID = Set.of("img", "input", "link", "meta");

  /** Markup that is written as it stands. */
  record Raw(String markup) {}

  private final String name;
  private final Map<String, String> attributes = new LinkedHashMap<>();
  private final List<Object> children = new ArrayList<>();

  private Html(String name) {
    this.name = name;
  }

  /** An element named with its classes, as in {@code span.pill.good}. */
  public static Html tag(String selector, Object... children) {
    int dot = selector.indexOf('.');
    Html element = new Html(dot < 0 ? selector : selector.substring(0, dot));
    if (dot >= 0) {
      element.with("class", selector.substring(dot + 1).replace('.', ' '));
    }
    return element.add(children);
  }

  public static Html link(String id, Object... children) {
    return tag("a", children).with("href", "#" + id);
  }

  public static Html section(String id, String title, Object... children) {
    return tag("section", tag("h2", title)).with("id", id).add(children);
  }

  /** Something that opens on request. */
  public static Html fold(Object summary, Object... children) {
    return tag("details.fold", tag("summary", summary)).add(children);
  }

  /** A file's path, with its name standing out. */
  public static Html path(String path) {
    int name = path.lastIndexOf('/') + 1;
    return tag("b", tag("span.folder", path.substring(0, name)), path.substring(name));
  }

  /** A word with its colour and sign. */
  public static Html pill(Tone tone, String word) {
    return tag("span.pill." + tone.css(), word);
  }

  /** A time, which the page's script turns into the reader's own. */
  public static Html time(Instant time) {
    String instant = time.truncatedTo(ChronoUnit.SECONDS).toString();
    return tag("time", instant.replace('T', ' ').replace("Z", " UTC")).with("datetime", instant);
  }

  public Html with(String attribute, String value) {
    attributes.put(attribute, value);
    return this;
  }

  public Html flag(String attribute, boolean set) {
    return set ? with(attribute, "") : this;
  }

  /** Adds elements, text, and what a collection, stream or optional holds of those. */
  public Html add(Object... more) {
    for (Object child : more) {
      switch (child) {
        case Collection<?> all -> all.forEach(this::add);
        case Stream<?> all -> all.forEachOrdered(this::add);
        case Optional<?> maybe -> maybe.ifPresent(this::add);
        default -> children.add(child);
      }
    }
    return this;
  }

  /** Adds a term and its description to a description list. */
  public Html term(String term, Object... description) {
    return add(tag("div", tag("dt", term), tag("dd", description)));
  }

  /** The markup, with what a reader could not see, or a terminal would obey, spelt out. */
  public String markup() {
    StringBuilder out = new StringBuilder();
    write(new HtmlWriter(out));
    return out.toString();
  }

  private void write(HtmlWriter out) {
    attributes.replaceAll((attribute, value) -> PlainText.visible(value));
    out.tag(name, attributes);
    if (name.equals("pre")) {
      // A browser drops the first line break, which must not be the text's own.
      out.raw("\n");
    }
    for (Object child : children) {
      switch (child) {
        case Html element -> element.write(out);
        case Raw raw -> out.raw(PlainText.visible(raw.markup));
        default -> out.text(PlainText.visible(child.toString()));
      }
    }
    if (!VOID.contains(name)) {
      out.tag("/" + name);
    }
  }
}
