package io.agentworkbench.postgres.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.agentworkbench.postgres.internal.Rows.Columns;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.run.Spend;
import io.agentworkbench.spi.Charge;
import io.agentworkbench.spi.RunIndex;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Answers queries from the columns that every {@link Draft} keeps up to date. */
public record Index(Database database) implements RunIndex {
  static final Columns CHARGE =
      Columns.of(
          "run_id text, seq bigint, at numeric, name_digest text, value_digest text, name text,"
              + " value text, calls bigint, input_tokens bigint, output_tokens bigint,"
              + " cost_usd numeric, calls_without_tokens bigint, calls_without_cost bigint");

  private static final String SUMS =
      """
      SELECT sum(calls), sum(input_tokens), sum(output_tokens), sum(cost_usd),
        sum(calls_without_tokens), sum(calls_without_cost), value
      FROM $schema.charges WHERE name_digest = ? AND at >= ? AND\s""";

  @Override
  public List<RunSummary> find(RunQuery query) {
    List<String> labels = digests(query.labels());
    String[] statuses = query.statuses().stream().map(Enum::name).toArray(String[]::new);
    String position = labels.isEmpty() ? "r.position" : "l.position";
    StringBuilder sql = new StringBuilder("SELECT r.summary, r.position FROM $schema.runs r");
    List<Object> arguments = new ArrayList<>();
    if (!labels.isEmpty()) {
      // For each condition that the server takes to be narrow, it expects fewer rows, and then it
      // sorts all of a label's runs. So CASE hides one that repeats another, and an open end is
      // left out.
      sql.append(" JOIN $schema.labels l ON l.run_id = r.id AND l.label = ?");
      sql.append(" AND CASE WHEN r.labels @> ? THEN true END");
      arguments.add(labels.getFirst());
      arguments.add(labels.toArray(String[]::new));
    }
    sql.append(" WHERE %s < ?".formatted(position));
    arguments.add(query.below());
    if (!query.above().isEmpty()) {
      sql.append(" AND %s > ?".formatted(position));
      arguments.add(query.above());
    }
    query
        .workflow()
        .ifPresent(
            workflow -> {
              sql.append(" AND r.workflow = ?");
              arguments.add(Stored.text(workflow));
            });
    sql.append(query.needsQuestions() ? " AND r.asks" : "");
    sql.append(query.needsMessages() ? " AND r.tells" : "");
    String page = " ORDER BY %s DESC LIMIT " + query.limit();
    String statement = sql + page.formatted(position);
    if (statuses.length < RunStatus.values().length) {
      // A page for each status, since an index gives its order for only one at a time.
      statement =
          "SELECT p.summary FROM unnest(?) AS s(status), LATERAL (%s AND r.status = s.status%s) p%s"
              .formatted(sql, page.formatted(position), page.formatted("p.position"));
      arguments.addFirst(statuses);
    }
    return database.query(
        "list the runs",
        statement,
        row -> Stored.value(row.getString(1), RunSummary.class),
        arguments.toArray());
  }

  @Override
  public Map<String, Spend> spend(String label, Instant from, Instant until) {
    return sums("at < ?", label, from, seconds(until));
  }

  @Override
  public Spend spend(String label, String value, Instant from) {
    return sums("value_digest = ?", label, from, Stored.digest(value))
        .getOrDefault(value, Spend.none());
  }

  private Map<String, Spend> sums(String condition, String label, Instant from, Object argument) {
    return database
        .query(
            "sum the spend",
            SUMS + condition + " GROUP BY value",
            row -> Map.entry(Stored.value(row.getString(7), String.class), spend(row)),
            Stored.digest(label),
            seconds(from),
            argument)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Override
  public List<Charge> charges() {
    return database.query(
        "list the charges",
        """
        SELECT calls, input_tokens, output_tokens, cost_usd, calls_without_tokens,
          calls_without_cost, run_id, seq, at, string_agg(name || ':' || value, ',')
        FROM $schema.charges GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9
        """,
        Index::charge);
  }

  @Override
  public void add(List<Charge> charges) {
    for (List<Charge> some : Lists.partition(charges, 5000)) {
      Rows rows = new Rows(CHARGE);
      some.forEach(charge -> addTo(rows, charge));
      database.query(
          "add charges",
          "INSERT INTO $schema.charges " + CHARGE.select() + " ON CONFLICT DO NOTHING",
          row -> true,
          rows.arrays().toArray());
    }
  }

  static List<String> digests(Map<String, String> labels) {
    return labels.entrySet().stream()
        .map(label -> Stored.digest(label.getKey(), label.getValue()))
        .toList();
  }

  static void addTo(Rows rows, Charge charge) {
    Spend spend = charge.spend();
    charge
        .labels()
        .forEach(
            (name, value) ->
                rows.add(
                    charge.runId(),
                    charge.sequence(),
                    seconds(charge.time()),
                    Stored.digest(name),
                    Stored.digest(value),
                    Stored.text(name),
                    Stored.text(value),
                    spend.calls(),
                    spend.inputTokens(),
                    spend.outputTokens(),
                    spend.costUsd(),
                    spend.callsWithoutTokens(),
                    spend.callsWithoutCost()));
  }

  private static Charge charge(ResultSet row) throws SQLException {
    BigDecimal at = row.getBigDecimal(9);
    BigDecimal whole = at.setScale(0, RoundingMode.FLOOR);
    Map<String, String> labels = new HashMap<>();
    Stored.value("{" + row.getString(10) + "}", JsonNode.class)
        .properties()
        .forEach(label -> labels.put(label.getKey(), label.getValue().asText()));
    return new Charge(
        row.getString(7),
        row.getLong(8),
        Instant.ofEpochSecond(whole.longValue(), at.subtract(whole).movePointRight(9).longValue()),
        labels,
        spend(row));
  }

  private static Spend spend(ResultSet row) throws SQLException {
    return new Spend(
        row.getLong(1),
        row.getLong(2),
        row.getLong(3),
        row.getBigDecimal(4),
        row.getLong(5),
        row.getLong(6));
  }

  private static BigDecimal seconds(Instant time) {
    return BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
  }
}
