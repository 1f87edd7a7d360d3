package io.agentworkbench.templates.report.internal;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.NodeRenderer;
import org.commonmark.renderer.html.HtmlNodeRendererContext;
import org.commonmark.renderer.html.HtmlRenderer;
import org.commonmark.renderer.html.HtmlWriter;

/**
 * Renders a document that an agent may have written. Its HTML stays text, and its images become
 * links, so that showing it loads nothing.
 */
final class Markdown implements NodeRenderer {
  private static final int DEEPEST = 40;
  private static final List<Extension> EXTENSIONS = List.of(TablesExtension.create());
  private static final Parser PARSER =
      Parser.builder()
          .extensions(EXTENSIONS)
          .maxOpenBlockParsers(DEEPEST)
          .maxInlineNesting(DEEPEST)
          .build();

  private final HtmlNodeRendererContext context;
  private final HtmlWriter out;
  private final String path;
  private final Map<String, String> artifactIds;

  private Markdown(HtmlNodeRendererContext context, String path, Map<String, String> artifactIds) {
    this.context = context;
    this.path = path;
    this.artifactIds = artifactIds;
    out = context.getWriter();
  }

  /** Links from {@code path} to other artifacts lead to their anchors. */
  static Html.Raw render(String text, String path, Map<String, String> artifactIds) {
    return new Html.Raw(
        HtmlRenderer.builder()
            .nodeRendererFactory(context -> new Markdown(context, path, artifactIds))
            .extensions(EXTENSIONS)
            .escapeHtml(true)
            .build()
            .render(PARSER.parse(text)));
  }

  @Override
  public Set<Class<? extends Node>> getNodeTypes() {
    return Set.of(Heading.class, HtmlInline.class, Image.class, Link.class);
  }

  @Override
  public void render(Node node) {
    switch (node) {
      // The first two levels are the page's own, and a document must not pose as its status.
      case Heading heading -> wrap("h" + Math.min(6, heading.getLevel() + 2), Map.of(), node);
      // A table's cell has no other way to break a line.
      case HtmlInline html when html.getLiteral().matches("(?i)<br ?/?>") -> out.tag("br");
      case HtmlInline html -> out.text(html.getLiteral());
      case Image image -> {
        out.text("[image: ");
        link(image.getDestination(), node);
        out.text("]");
      }
      case Link link -> link(link.getDestination(), node);
      default -> throw new IllegalArgumentException("Not a node of this renderer: " + node);
    }
  }

  private void link(String destination, Node label) {
    Map<String, String> attributes = new TreeMap<>(Map.of("title", destination));
    if (destination.matches("(?is)(https?://|mailto:).*")) {
      attributes.put("href", destination);
      attributes.put("rel", "noreferrer nofollow");
    } else {
      artifact(destination).ifPresent(id -> attributes.put("href", "#" + id));
    }
    wrap(attributes.containsKey("href") ? "a" : "span", attributes, label);
  }

  private Optional<String> artifact(String destination) {
    try {
      URI target = new URI(null, null, "/" + path, null).resolve(destination.replace(" ", "%20"));
      return Optional.ofNullable(target.getPath())
          .filter(found -> target.getScheme() == null && found.startsWith("/"))
          .map(found -> artifactIds.get(found.substring(1)));
    } catch (URISyntaxException | IllegalArgumentException notAnAddress) {
      return Optional.empty();
    }
  }

  private void wrap(String tag, Map<String, String> attributes, Node parent) {
    out.tag(tag, attributes);
    if (parent.getFirstChild() == null) {
      out.text(attributes.getOrDefault("title", ""));
    }
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      context.render(child);
    }
    out.tag("/" + tag);
  }
}
