package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.Judgement;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Conditions: {@code [not] ${value} [OPERATOR OPERAND]}, or a list of them that must all hold. */
final class Conditions {
  private static final int MAX_EVIDENCE = 2_000;
  private static final Pattern CONDITION =
      Pattern.compile(
          "(?<not>not\\s++)?"
              + Template.REFERENCE
              + "\\s*+(?:is\\s++(?<empty>(?:not\\s++)?empty)"
              + "|(?<operator>[=!<>]=|<|>|contains\\b)\\s*+(?<operand>.+))?",
          Pattern.DOTALL);
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");
  private static final Map<String, IntPredicate> ORDERS =
      Map.of("<", n -> n < 0, "<=", n -> n <= 0, ">", n -> n > 0, ">=", n -> n >= 0);

  private Conditions() {}

  /** Whether the condition holds, with the values that it read as evidence. */
  static Expression<Judgement> read(YamlNode node, Names names) {
    List<YamlNode> conditions = node.oneOrMany();
    if (conditions.isEmpty() && node.isPresent()) {
      node.problem("the list of conditions is empty, so it would always hold. Add one.");
    }
    List<Expression<Judgement>> all = conditions.stream().map(one -> single(one, names)).toList();
    return new Expression<>(Expression.all(all).names(), values -> judge(all, values));
  }

  /** Stops at the first that fails, so that "${list} is not empty" can guard "${list.0}". */
  private static Judgement judge(List<Expression<Judgement>> all, Map<String, JsonNode> values) {
    StringJoiner evidence = new StringJoiner("\n");
    for (Expression<Judgement> condition : all) {
      Judgement found = condition.on(values);
      if (!found.passed()) {
        return found;
      }
      evidence.add(found.evidence());
    }
    return Judgement.pass(evidence.toString());
  }

  private static Expression<Judgement> single(YamlNode node, Names names) {
    Matcher parts = CONDITION.matcher(node.text().orElse("").strip());
    if (!parts.matches()) {
      node.problem(
          "a condition is '${value}', 'not ${value}', '${value} is empty', '${value} is not empty'"
              + " or '${value} OP other', where OP is ==, !=, <, <=, >, >= or contains.");
      return Expression.constant(Judgement.fail(""));
    }
    String reference = parts.group(2);
    Value left = names.reference(reference, node);
    Subject subject = new Subject(left, "${" + reference + "}", node);
    boolean negated = parts.group("not") != null;
    Expression<Boolean> holds;
    if (parts.group("operator") != null) {
      holds = compare(subject, parts.group("operator"), parts.group("operand"), names);
    } else if (parts.group("empty") != null) {
      boolean wanted = parts.group("empty").equals("empty");
      holds = subject.as("string", "array").map(value -> isEmpty(value) == wanted);
    } else {
      holds = subject.as("boolean").map(JsonNode::booleanValue);
    }
    return holds.zip(
        left.expression(),
        (result, value) ->
            new Judgement(
                result != negated ? Judgement.Status.PASS : Judgement.Status.FAIL,
                reference + " is " + shortened(value.toString())));
  }

  private static Expression<Boolean> compare(
      Subject left, String operator, String text, Names names) {
    ValueType type = left.value.type();
    boolean contains = operator.equals("contains");
    IntPredicate order = ORDERS.get(operator);
    ValueType like = contains && type.kind().equals("array") ? type.items() : type;
    Subject right = operand(text, order != null ? ValueType.NUMBER : like, left.node, names);
    if (order != null) {
      return left.as("number", "integer")
          .zip(
              right.as("number", "integer"),
              (a, b) -> order.test(a.decimalValue().compareTo(b.decimalValue())));
    }
    String where = left.node.where();
    if (contains) {
      return left.as("string", "array")
          .zip(
              right.value.expression(),
              (whole, part) ->
                  whole.isTextual()
                      ? whole.textValue().contains(Value.text(part))
                      : whole.valueStream().anyMatch(item -> equal(item, part, where)));
    }
    if (!type.fits(right.value.type()) && !right.value.type().fits(type)) {
      left.node.problem(
          "%s is of type %s and %s of type %s, so they are never equal."
              .formatted(left.text, type, right.text, right.value.type()));
    }
    return left.value
        .expression()
        .zip(right.value.expression(), (a, b) -> equal(a, b, where) == operator.equals("=="));
  }

  private static Subject operand(String text, ValueType like, YamlNode node, Names names) {
    Matcher quoted = QUOTED.matcher(text);
    boolean isQuoted = quoted.matches();
    Template template = Template.of(isQuoted ? text.substring(1, text.length() - 1) : text, node);
    if (!isQuoted && template.literals().equals(List.of("", ""))) {
      return new Subject(names.reference(template.references().getFirst(), node), text, node);
    }
    String word = template.literals().getFirst();
    if (!template.references().isEmpty() || (!isQuoted && !word.matches("[^\\s=\"']\\S*"))) {
      node.problem(
          "compare with one reference, one word or a \"quoted text\". For 'and', write a list of"
              + " conditions.");
      return new Subject(Value.UNKNOWN, text, node);
    }
    if (!like.choices().isEmpty() && !like.choices().contains(word)) {
      node.problem(
          "'" + word + "' is not among the choices. " + Spelling.hint(word, like.choices()));
    }
    JsonNode literal =
        isQuoted || like.kind().equals("string")
            ? TextNode.valueOf(word)
            : ValueType.NUMBER
                .parse(word)
                .or(() -> ValueType.BOOLEAN.parse(word))
                .orElse(TextNode.valueOf(word));
    return new Subject(new Value(ValueType.of(literal), Expression.constant(literal)), text, node);
  }

  /** Values of different kinds are an error, lest {@code "0" != 0} open a gate. */
  private static boolean equal(JsonNode a, JsonNode b, String where) {
    if (a.getNodeType() != b.getNodeType()) {
      throw new WorkbenchException(
          "%s: cannot compare %s with %s."
              .formatted(where, shortened(a.toString()), shortened(b.toString())));
    }
    return a.isNumber() ? a.decimalValue().compareTo(b.decimalValue()) == 0 : a.equals(b);
  }

  private static boolean isEmpty(JsonNode value) {
    return value.isTextual() ? value.textValue().isBlank() : value.isEmpty();
  }

  private static String shortened(String text) {
    return PlainText.head(text, MAX_EVIDENCE, "...");
  }

  /** One side of a condition. */
  private record Subject(Value value, String text, YamlNode node) {
    /**
     * The value, checked to be of one of these kinds: now if its type is known, else in the run.
     */
    Expression<JsonNode> as(String... kinds) {
      String wanted = text + " must be " + String.join(" or ", kinds) + " here, but is ";
      if (!value.type().mayBe(kinds)) {
        node.problem(wanted + "of type " + value.type() + ".");
      }
      String where = node.where();
      return value
          .expression()
          .map(
              json -> {
                if (!List.of(kinds).contains(json.getNodeType().name().toLowerCase(Locale.ROOT))) {
                  throw new WorkbenchException(
                      where + ": " + wanted + shortened(json.toString()) + ".");
                }
                return json;
              });
    }
  }
}
