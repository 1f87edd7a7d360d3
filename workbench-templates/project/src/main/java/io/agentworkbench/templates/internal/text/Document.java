package io.agentworkbench.templates.internal.text;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.Json;
import java.io.StringWriter;
import java.util.Map;

/**
 * A Mustache template over the JSON form of a value. Three sections format what they enclose:
 * {@code code} as a code span and {@code block} as a fenced block, both around an unescaped value,
 * and {@code cell} for a table.
 */
public final class Document {

  private static final Map<String, Mustache.Lambda> FORMATS =
      Map.of(
          "code", (body, out) -> out.write(Markup.code(body.execute())),
          "block", (body, out) -> out.write(Markup.block(body.execute())),
          "cell", (body, out) -> out.write(body.execute().replace("|", "\\|")));

  private final String path;
  private final Template template;

  Document(String path, Template template) {
    this.path = path;
    this.template = template;
  }

  /** Fills the template. Pure, and safe for any number of threads. */
  public String render(Object model) {
    var out = new StringWriter();
    try {
      template.execute(Json.plain(Shape.toJson(model)), FORMATS, out);
    } catch (MustacheException e) {
      throw new WorkbenchException("Mend the template " + path + ": " + e.getMessage(), e);
    }
    return out.toString().strip() + "\n";
  }
}
