package io.agentworkbench.engine.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableSet;
import com.google.common.util.concurrent.UncheckedExecutionException;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Gives the JSON Schema of a shape, and validates against it. */
public final class Schemas {
  private static final int MOST_ERRORS = 20;
  private static final int MOST_DIGITS = 1_000;

  // Soft values and no size limit, since keeping an order of use slows every lookup.
  private static final LoadingCache<Shape<?>, Compiled> COMPILED =
      CacheBuilder.newBuilder().softValues().build(CacheLoader.from(Schemas::compile));

  /** A schema, ready for use. */
  public record Compiled(JsonNode json, String fingerprint, Schema validator) {
    /** What is wrong with the value, a line each. */
    public List<String> errors(JsonNode value) {
      return Schemas.errors(validator, value);
    }
  }

  private Schemas() {}

  /**
   * The schema of a shape.
   *
   * @throws WorkbenchException if it was given one that is not valid
   */
  public static Compiled of(Shape<?> shape) {
    try {
      Compiled compiled = COMPILED.getUnchecked(shape);
      // Equal shapes may list their fields in different orders, which a model follows.
      Optional<JsonNode> given = shape.schema();
      return given.isEmpty()
          ? compiled
          : new Compiled(given.get(), compiled.fingerprint, compiled.validator);
    } catch (UncheckedExecutionException e) {
      throw new WorkbenchException(
          unusable(String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage())), e);
    }
  }

  /**
   * What is wrong with the schema given to a shape, if anything. The validator passes over a
   * keyword of the wrong form, and so would let any answer through.
   */
  public static Optional<String> problem(Shape<?> shape) {
    if (shape.schema().isEmpty()) {
      return Optional.empty();
    }
    try {
      Compiled given = of(shape);
      SchemaLocation dialect =
          SchemaLocation.of(given.validator.getSchemaContext().getDialect().getId());
      return errors(Validators.REGISTRY.getSchema(dialect), given.json).stream()
          .findFirst()
          .map(Schemas::unusable);
    } catch (WorkbenchException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private static String unusable(String why) {
    return "the JSON Schema cannot be used: "
        + CharMatcher.is('.').trimTrailingFrom(why)
        + ". It must be valid, and refer to no other document.";
  }

  /**
   * Refuses a value that breaks the schema given to a shape. A Java type has vouched for its own.
   */
  public static void requireFit(Shape<?> shape, JsonNode value, String what) {
    List<String> errors = shape.schema().isPresent() ? of(shape).errors(value) : List.of();
    if (!errors.isEmpty()) {
      throw new WorkbenchException(what + " does not fit its schema: " + String.join("; ", errors));
    }
  }

  /** The validator would work out each digit of 1e-999999999. */
  private static boolean isOutOfRange(JsonNode value) {
    return value.isBigDecimal()
        ? Math.abs((long) value.decimalValue().scale()) > MOST_DIGITS
        : value.valueStream().anyMatch(Schemas::isOutOfRange);
  }

  private static List<String> errors(Schema validator, JsonNode value) {
    if (isOutOfRange(value)) {
      return List.of("$: a number has more than 1,000 digits when it is written out");
    }
    return validator.validate(value).stream()
        .limit(MOST_ERRORS)
        .map(error -> "$" + error.getInstanceLocation() + ": " + error.getMessage())
        .toList();
  }

  private static Compiled compile(Shape<?> shape) {
    JsonNode json = shape.schema().orElseGet(() -> Derivation.of(shape.type()));
    Schema validator = Validators.REGISTRY.getSchema(json);
    validator.initializeValidators();
    return new Compiled(
        json, Fingerprint.of(shape.schema().isPresent() ? json : asFirstReleased(json)), validator);
  }

  /**
   * A task that gives a {@code CommandResult} keeps the fingerprint that it had before those had
   * streams, and one that gives a {@code Usage} the one from before cached tokens.
   */
  private static JsonNode asFirstReleased(JsonNode schema) {
    JsonNode copy = schema.deepCopy();
    for (JsonNode fields : copy.findParents("cacheReadTokens")) {
      if (ImmutableSet.copyOf(fields.fieldNames())
          .equals(
              Set.of(
                  "inputTokens",
                  "outputTokens",
                  "costUsd",
                  "cacheReadTokens",
                  "cacheWriteTokens"))) {
        ((ObjectNode) fields).remove(List.of("cacheReadTokens", "cacheWriteTokens"));
      }
    }
    for (JsonNode fields : copy.findParents("exitCode")) {
      if (ImmutableSet.copyOf(fields.fieldNames())
          .equals(Set.of("arguments", "exitCode", "output", "stdout", "stderr"))) {
        ((ObjectNode) fields).remove(List.of("stdout", "stderr"));
      }
    }
    return copy;
  }

  /** Loaded on first use, since workflows with only text steps never need it. */
  private static final class Validators {
    static final SchemaRegistry REGISTRY =
        SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            registry ->
                registry
                    .schemaRegistryConfig(
                        SchemaRegistryConfig.builder().locale(Locale.ENGLISH).build())
                    // The dialects' own schemas come from the library's jar.
                    .schemaLoader(
                        loader ->
                            loader
                                .fetchRemoteResources(false)
                                .block(
                                    iri ->
                                        !iri.toString()
                                            .matches("https?://json-schema\\.org/draft.*"))));
  }
}
