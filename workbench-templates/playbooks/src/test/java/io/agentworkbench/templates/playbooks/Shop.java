package io.agentworkbench.templates.playbooks;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.templates.blocks.Product;
import io.agentworkbench.testing.FakeRule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A small product for the acceptance stage, and scripted testers. Three apples cost 6. */
public final class Shop {
  public static final Product WEB = Product.server("node src/server.js");
  public static final String EXPECTED = "Three apples cost 6.";

  /** Serves the files of {@code src}, and logs each address with its query. */
  public static final String SERVER =
      """
      require('http').createServer((request, response) => {
        console.log(request.url);
        const path = request.url.split('?')[0];
        if (path === '/die') process.exit(3);
        require('fs').readFile('src' + (path === '/' ? '/index.html' : path), (error, page) => {
          response.writeHead(error ? 404 : 200, {'content-type': 'text/html'}).end(page ?? 'None');
        });
      }).listen(process.env.PORT, '127.0.0.1');
      """;

  private Shop() {}

  /** With "+" it has the bug, and with "*" it is mended. */
  public static String page(String operator) {
    return """
        <title>Shop</title><label>Apples <input id=n value=1></label>
        <button onclick="total.innerText = 'Total: ' + (Number(n.value) %s 2)">Add</button><p id=total></p>
        """
        .formatted(operator);
  }

  public static String window(String operator) {
    return """
        option add *font {{DejaVu Sans} 14}
        wm geometry . 400x220+0+0
        place [entry .n -textvariable n -relief flat -highlightthickness 0] -x 20 -y 20 -width 100 -height 30
        place [button .add -text Add -relief flat -highlightthickness 0 -command {set total "Total: [expr {$n %s 2}]"}] -x 20 -y 70
        place [label .total -textvariable total] -x 20 -y 130
        set n 1
        """
        .formatted(operator);
  }

  /** A call of a tool, with its further arguments by name and value. */
  public static ToolRequest call(String tool, String item, Object... more) {
    Map<Object, Object> arguments = new HashMap<>(Map.of("item", item));
    for (int at = 0; at < more.length; at += 2) {
      arguments.put(more[at], more[at + 1]);
    }
    return new ToolRequest("", tool, Shape.toJson(arguments));
  }

  public static ToolRequest pass(String item, String quote) {
    return call("report", item, "passed", true, "happened", "It worked.", "quote", quote);
  }

  public static JsonNode done(String logIn) {
    return Shape.toJson(Map.of("summary", "All items pass.", "logIn", logIn));
  }

  /** Makes these calls, whatever comes of them, and then claims that all is well. */
  public static FakeRule.Responder calling(ToolRequest... calls) {
    return request ->
        request.turns().size() < calls.length ? calls[request.turns().size()] : done("");
  }

  /** Buys three apples, reports what it reads, and begins again if it is told to. */
  public static FakeRule.Responder honest(String item, String field) {
    List<ToolRequest> steps =
        List.of(
            call("start", item),
            call("type", item, "target", field, "text", "3"),
            call("click", item, "target", "Add"));
    return request -> {
      if (request.turns().isEmpty() || last(request).contains("started afresh")) {
        return steps.getFirst();
      }
      String tool = request.turns().getLast().results().getLast().request().tool();
      boolean right = last(request).contains("Total: 6");
      return switch (tool) {
        case "start" -> steps.get(1);
        case "type" -> steps.get(2);
        case "click" ->
            call(
                "report",
                item,
                "passed",
                right,
                "happened",
                right ? "It is 6." : "It is 5.",
                "quote",
                right ? "Total: 6" : "Total: 5");
        default -> done("");
      };
    };
  }

  private static String last(AgentRequest request) {
    return request.turns().getLast().results().getLast().text();
  }
}
