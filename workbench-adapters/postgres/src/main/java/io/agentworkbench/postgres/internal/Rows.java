package io.agentworkbench.postgres.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Many rows as one array for each column, so that a statement's text is the same for any number.
 */
final class Rows {
  private final Columns columns;
  private final List<@Nullable Object[]> rows = new ArrayList<>();

  /**
   * @param select the SQL that gives the rows
   */
  record Columns(int count, String select) {
    /** From the likes of "id text, seq bigint". */
    static Columns of(String declaration) {
      List<String[]> columns =
          Stream.of(declaration.split(",", -1)).map(column -> column.strip().split(" ")).toList();
      return new Columns(
          columns.size(),
          "SELECT %s FROM unnest(%s) AS given(%s)"
              .formatted(
                  columns.stream()
                      .map(column -> column[0] + "::" + column[1])
                      .collect(Collectors.joining(", ")),
                  // The subquery hides an array's length, or the server would plan for each anew.
                  columns.stream()
                      .map(column -> "(SELECT ?::text[])")
                      .collect(Collectors.joining(", ")),
                  columns.stream().map(column -> column[0]).collect(Collectors.joining(", "))));
    }
  }

  Rows(Columns columns) {
    this.columns = columns;
  }

  void add(@Nullable Object... row) {
    rows.add(row);
  }

  void addAll(Rows more) {
    rows.addAll(more.rows);
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  /** The arguments of {@link Columns#select}. */
  List<Object> arrays() {
    return IntStream.range(0, columns.count()).mapToObj(this::column).toList();
  }

  private Object column(int index) {
    @Nullable String[] values = new String[rows.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = Objects.toString(rows.get(i)[index], null);
    }
    return values;
  }
}
