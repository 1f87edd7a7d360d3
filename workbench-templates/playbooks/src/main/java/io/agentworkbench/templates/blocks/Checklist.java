package io.agentworkbench.templates.blocks;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.stream.IntStream;

/** What {@link Acceptance} tries: at most 50 items, each with an id of its own. */
public record Checklist(List<Item> items) {
  static final int MOST_ITEMS = 50;

  /**
   * One thing that a user should be able to do or see.
   *
   * @param shows text without which the item cannot pass, whatever the tester says; may be empty
   * @param steps how it was, or can be, tried; they guide the tester
   */
  public record Item(
      @JsonPropertyDescription("A short name, such as the requirement's number.") String id,
      @JsonPropertyDescription("What a user does, and what must come of it.") String expected,
      @JsonPropertyDescription("Exact text that must then be shown, if the requirement names any.")
          @JsonProperty(defaultValue = "\"\"")
          String shows,
      @JsonPropertyDescription("How to try it. May be empty.") @JsonProperty(defaultValue = "[]")
          List<String> steps) {
    // A person who writes the JSON by hand gives only the first two.
    public Item {
      if (id == null || id.isBlank() || expected == null || expected.isBlank()) {
        throw new IllegalArgumentException("Each item needs an 'id' and what is 'expected'.");
      }
      shows = shows == null ? "" : shows;
      steps = steps == null ? List.of() : List.copyOf(steps);
    }

    /** One that leaves the steps and the proof to the tester. */
    public static Item of(String id, String expected) {
      return new Item(id, expected, "", List.of());
    }
  }

  public Checklist {
    if (items == null || items.size() > MOST_ITEMS) {
      throw new IllegalArgumentException("A checklist needs 'items', " + MOST_ITEMS + " at most.");
    }
    if (items.stream().map(Item::id).distinct().count() < items.size()) {
      throw new IllegalArgumentException(
          "Two items of the checklist have the same id. Rename one.");
    }
    items = List.copyOf(items);
  }

  /** These expectations, numbered from 1. */
  public static Checklist of(String... expected) {
    return new Checklist(
        IntStream.range(0, expected.length)
            .mapToObj(at -> Item.of(String.valueOf(at + 1), expected[at]))
            .toList());
  }
}
