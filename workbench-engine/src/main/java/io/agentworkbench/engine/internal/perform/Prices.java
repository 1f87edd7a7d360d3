package io.agentworkbench.engine.internal.perform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import io.agentworkbench.agent.Price;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.internal.interpreter.PricedModels;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Gives a cost to calls whose runtime reports only tokens.
 *
 * @param own the host's prices, which go before the list, each for "model", "runtime/model" or all
 *     of a runtime
 */
public record Prices(Map<String, Price> own) {
  private static final Supplier<Map<String, Listed>> LIST = Suppliers.memoize(Prices::read);

  /** A model's list price, and the one for a prompt of more than {@code tokens}. */
  private record Listed(Price usual, long tokens, Price above) {}

  /** Empty for a runtime that may report costs itself. */
  public Optional<PricedModels> known(String name, AgentRuntime runtime) {
    if (!runtime.needsPrices()) {
      return Optional.empty();
    }
    Set<String> names = new TreeSet<>(LIST.get().keySet());
    for (String key : own.keySet()) {
      names.add(key);
      if (key.startsWith(name + "/")) {
        names.add(key.substring(name.length() + 1));
      }
    }
    return Optional.of(new PricedModels(runtime.defaultModel(), names));
  }

  /** The result's usage, with a cost if it had none and its model has a price. */
  Usage priced(AgentResult result, Route route, AgentRuntime runtime) {
    Usage usage = result.usage();
    if (usage.costUsd().isPresent() || usage.inputTokens().isEmpty()) {
      return usage;
    }
    List<String> models =
        Stream.of(
                result.model(), result.requestedModel().or(route::model).or(runtime::defaultModel))
            .flatMap(Optional::stream)
            .flatMap(PricedModels::namesOf)
            .toList();
    String prefix = route.runtime().orElseThrow() + "/";
    // A coding agent's input is the sum of many prompts, and says nothing of how long any was.
    long prompt =
        runtime.capabilities().contains(Capability.FILES) ? 0 : usage.inputTokens().getAsLong();
    return Stream.of(
            models.stream().map(prefix::concat),
            Stream.of(prefix + PricedModels.ANY),
            models.stream())
        .flatMap(keys -> keys)
        .flatMap(key -> Stream.ofNullable(own.get(key)))
        .findFirst()
        .or(() -> listed(models, prompt))
        .flatMap(price -> price.costOf(usage))
        .map(usage::withCost)
        .orElse(usage);
  }

  private static Optional<Price> listed(List<String> models, long prompt) {
    return models.stream()
        .flatMap(model -> Stream.ofNullable(LIST.get().get(model)))
        .findFirst()
        .map(listed -> prompt > listed.tokens ? listed.above : listed.usual);
  }

  private static Map<String, Listed> read() {
    Map<String, Listed> list = new HashMap<>();
    try {
      for (String line :
          Resources.readLines(requireNonNull(Prices.class.getResource("prices.txt")), UTF_8)) {
        if (!line.startsWith("#")) {
          List<String> row = Splitter.on(' ').splitToList(line);
          Price usual = price(row.subList(1, 5));
          list.put(
              row.getFirst(),
              row.size() == 5
                  ? new Listed(usual, Long.MAX_VALUE, usual)
                  : new Listed(usual, Long.parseLong(row.get(5)), price(row.subList(6, 10))));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Map.copyOf(list);
  }

  private static Price price(List<String> cells) {
    List<BigDecimal> usd =
        cells.stream()
            .map(cell -> new BigDecimal(cell.equals("-") ? cells.getFirst() : cell))
            .toList();
    return new Price(usd.get(0), usd.get(1), usd.get(2), usd.get(3));
  }
}
