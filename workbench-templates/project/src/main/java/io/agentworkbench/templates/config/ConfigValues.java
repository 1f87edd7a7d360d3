package io.agentworkbench.templates.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.agent.Price;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.ToolServer;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.SandboxSettings;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Reads the parts of the configuration, recording each mistake at its node. */
final class ConfigValues {
  static final List<String> LIMITS =
      List.of(
          "maxAgents",
          "maxTokens",
          "maxOutputTokens",
          "maxCost",
          "timeout",
          "maxDepth",
          "stepRetries",
          "maxStepRetries",
          "maxRunRetries",
          "answerRepairs",
          "transientRetries",
          "maxWait",
          "waitForLimits");
  private static final List<String> ROUTE = List.of("runtime", "model", "family", "thinking");
  private static final List<String> ROLE =
      Stream.concat(
              ROUTE.stream(),
              Stream.of(
                  "fallbacks",
                  "commands",
                  "tools",
                  "onlyTools",
                  "deniedTools",
                  "hostTools",
                  "mcpServers",
                  "instructions",
                  "readOnly"))
          .toList();

  private ConfigValues() {}

  static List<RuntimeConfig> runtimes(YamlNode runtimes) {
    return runtimes.entries().entrySet().stream()
        .map(entry -> runtime(entry.getKey(), entry.getValue()))
        .toList();
  }

  static List<Role> roles(YamlNode roles) {
    return roles.entries().entrySet().stream()
        .map(entry -> role(entry.getKey(), entry.getValue()))
        .toList();
  }

  static Limits limits(YamlNode node) {
    node.allowKeys(LIMITS);
    Limits.Builder limits = Limits.builder();
    count(node, "maxAgents").ifPresent(limits::maxAgentCalls);
    count(node, "maxTokens").ifPresent(tokens -> limits.maxTokens((long) tokens));
    count(node, "maxOutputTokens").ifPresent(tokens -> limits.maxOutputTokens((long) tokens));
    count(node, "maxDepth").ifPresent(limits::maxDepth);
    count(node, "stepRetries").ifPresent(limits::stepRetries);
    count(node, "maxStepRetries").ifPresent(limits::maxStepRetries);
    count(node, "maxRunRetries").ifPresent(limits::maxRunRetries);
    count(node, "answerRepairs").ifPresent(limits::answerRepairs);
    count(node, "transientRetries").ifPresent(limits::transientRetries);
    YamlNode wait = node.get("maxWait");
    (wait.isScalar() && wait.text().orElse("").matches("0[smh]?")
            ? Optional.of(Duration.ZERO)
            : wait.duration())
        .ifPresent(limits::maxWait);
    node.get("waitForLimits").bool().ifPresent(limits::waitForLimits);
    Optional<BigDecimal> cost = node.get("maxCost").number();
    if (cost.isPresent() && cost.get().signum() < 0) {
      node.get("maxCost").problem("'maxCost' cannot be negative. Remove it to have no limit.");
    } else {
      limits.maxCostUsd(cost);
    }
    return limits.timeout(node.get("timeout").duration()).build();
  }

  static Map<String, Price> prices(YamlNode prices) {
    Map<String, Price> read = new HashMap<>();
    prices
        .entries()
        .forEach(
            (model, node) -> {
              node.allowKeys("input", "output", "cacheRead", "cacheWrite");
              if (!node.isPresent()) {
                node.problem(
                    "a price needs 'input' and 'output', in US dollars for a million tokens.");
                return;
              }
              BigDecimal input = dollars(node.require("input"), BigDecimal.ZERO);
              read.put(
                  model,
                  new Price(
                      input,
                      dollars(node.require("output"), input),
                      dollars(node.get("cacheRead"), input),
                      dollars(node.get("cacheWrite"), input)));
            });
    return Map.copyOf(read);
  }

  private static BigDecimal dollars(YamlNode node, BigDecimal otherwise) {
    BigDecimal usd = node.number().orElse(otherwise);
    if (usd.signum() < 0) {
      node.problem("a price cannot be negative. Write 0 for what is free.");
    }
    return usd.abs();
  }

  static SandboxSettings sandbox(YamlNode node) {
    node.allowKeys("mode", "writable", "hidden", "network");
    SandboxSettings.Builder sandbox = SandboxSettings.builder();
    choice(node.get("mode"), SandboxSettings.Mode.values()).ifPresent(sandbox::mode);
    choice(node.get("network"), SandboxSettings.Network.values()).ifPresent(sandbox::network);
    return sandbox.writable(texts(node.get("writable"))).hidden(texts(node.get("hidden"))).build();
  }

  private static <E extends Enum<E>> Optional<E> choice(YamlNode node, E[] choices) {
    List<String> names = Stream.of(choices).map(it -> it.name().toLowerCase(Locale.ROOT)).toList();
    return node.oneOf(names).map(name -> choices[names.indexOf(name)]);
  }

  static OptionalInt concurrency(YamlNode parent) {
    return parent
        .get("concurrency")
        .integer(1, Integer.MAX_VALUE)
        .map(OptionalInt::of)
        .orElseGet(OptionalInt::empty);
  }

  static List<String> outputPaths(YamlNode node) {
    List<String> patterns = texts(node);
    for (String pattern : patterns) {
      if (pattern.matches("/.*|(.*/)?\\.\\.(/.*)?")) {
        node.problem("'" + pattern + "' is outside the project. Write a path relative to it.");
      }
    }
    return patterns;
  }

  static Optional<String> text(YamlNode node) {
    Optional<String> text = node.text().map(String::strip);
    if (text.filter(String::isEmpty).isPresent()) {
      node.problem("this value is empty. Fill it in or remove it.");
    }
    return text;
  }

  /** An empty entry is a mistake: a check that was meant to be there would pass unrun. */
  static List<String> texts(YamlNode node) {
    List<String> texts = new ArrayList<>();
    for (YamlNode item : node.isScalar() ? List.of(node) : node.items()) {
      if (!item.isPresent()) {
        item.problem("this item is empty. Fill it in or remove it.");
      }
      text(item).ifPresent(texts::add);
    }
    return List.copyOf(texts);
  }

  private static RuntimeConfig runtime(String name, YamlNode node) {
    node.allowKeys("provider", "settings", "concurrency");
    ObjectNode settings = Json.object();
    node.get("settings")
        .entries()
        .forEach(
            (key, value) -> {
              if (value.isPresent()) {
                settings.set(key, value.json());
              }
            });
    return new RuntimeConfig(
        name, text(node.get("provider")).orElse(name), Json.map(settings), concurrency(node));
  }

  private static Role role(String name, YamlNode node) {
    node.allowKeys(ROLE);
    List<Route> routes = new ArrayList<>(List.of(route(node)));
    for (YamlNode fallback : node.get("fallbacks").items()) {
      Route route = route(fallback.allowKeys(ROUTE));
      if (route.equals(Route.any())) {
        fallback.problem("a fallback needs a route of its own, such as '- model: NAME'.");
      }
      routes.add(route);
    }
    return Role.named(name)
        .routes(routes.equals(List.of(Route.any())) ? List.of() : routes)
        .instructions(text(node.get("instructions")))
        .commands(texts(node.get("commands")))
        .tools(texts(node.get("tools")))
        .onlyTools(
            Optional.of(node.get("onlyTools")).filter(YamlNode::isPresent).map(ConfigValues::texts))
        .deniedTools(texts(node.get("deniedTools")))
        .hostTools(texts(node.get("hostTools")))
        .mcpServers(servers(node.get("mcpServers")))
        .readOnly(node.get("readOnly").bool().orElse(false))
        .build();
  }

  private static Map<String, ToolServer> servers(YamlNode node) {
    Map<String, ToolServer> servers = new LinkedHashMap<>();
    node.entries()
        .forEach(
            (name, server) -> {
              server.allowKeys("command", "variables", "url", "tokenVariable");
              try {
                servers.put(
                    name,
                    new ToolServer(
                        texts(server.get("command")),
                        texts(server.get("variables")),
                        text(server.get("url")),
                        text(server.get("tokenVariable"))));
              } catch (IllegalArgumentException wrong) {
                server.problem(String.valueOf(wrong.getMessage()));
              }
            });
    return servers;
  }

  private static Route route(YamlNode node) {
    return new Route(
        text(node.get("runtime")),
        text(node.get("model")),
        text(node.get("family")),
        text(node.get("thinking")));
  }

  private static Optional<Integer> count(YamlNode limits, String key) {
    return limits.get(key).integer(0, Integer.MAX_VALUE);
  }
}
