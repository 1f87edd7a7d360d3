package io.agentworkbench.javascript.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.ibm.icu.number.IntegerWidth;
import com.ibm.icu.number.LocalizedNumberFormatter;
import com.ibm.icu.number.Notation;
import com.ibm.icu.number.NumberFormatter;
import com.ibm.icu.number.Precision;
import com.ibm.icu.number.Scale;
import com.ibm.icu.text.Collator;
import com.ibm.icu.text.DateFormat;
import com.ibm.icu.text.DateTimePatternGenerator;
import com.ibm.icu.text.ListFormatter;
import com.ibm.icu.text.PluralRules;
import com.ibm.icu.text.RuleBasedCollator;
import com.ibm.icu.text.SimpleDateFormat;
import com.ibm.icu.util.Currency;
import com.ibm.icu.util.IllformedLocaleException;
import com.ibm.icu.util.MeasureUnit;
import com.ibm.icu.util.NoUnit;
import com.ibm.icu.util.TimeZone;
import com.ibm.icu.util.ULocale;
import io.agentworkbench.internal.json.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers {@code localeCompare}, {@code toLocaleString} and {@code Intl} for one sandbox. */
final class Locales {
  private static final List<String> WIDTHS =
      List.of("numeric", "2-digit", "short", "long", "narrow");
  private static final List<String> STYLES = List.of("full", "long", "medium", "short");
  private static final Map<String, String> DATE_FIELDS =
      Map.of(
          "weekday",
          "E",
          "year",
          "y",
          "month",
          "M",
          "day",
          "d",
          "minute",
          "m",
          "second",
          "s",
          "timeZoneName",
          "z");

  // A sort asks for the same collator at every comparison.
  private List<Object> collatorKey = List.of();
  private @Nullable Collator collator;

  JsonNode answer(JsonNode request) {
    ObjectNode answer = Json.object();
    JsonNode options = request.path("options");
    JsonNode values = request.path("values");
    try {
      ULocale locale =
          new ULocale.Builder().setLanguageTag(request.path("locale").asText()).build();
      return switch (request.path("service").asText()) {
        case "compare" ->
            answer.put(
                "value",
                collator(locale, options)
                    .compare(values.path(0).asText(), values.path(1).asText()));
        case "number" -> answer.put("value", number(locale, options, values.path(0).asText()));
        case "date" -> answer.put("value", date(locale, options, values.path(0).asLong()));
        case "list" -> answer.put("value", list(locale, options, values));
        default -> answer.put("value", plural(locale, options, values.path(0).asDouble()));
      };
    } catch (IllegalArgumentException | IllformedLocaleException e) {
      return answer.put("error", "Incorrect locale or options: " + e.getMessage());
    }
  }

  private Collator collator(ULocale locale, JsonNode options) {
    if (collator != null && collatorKey.equals(List.of(locale, options))) {
      return collator;
    }
    RuleBasedCollator made = (RuleBasedCollator) Collator.getInstance(locale);
    String sensitivity = options.path("sensitivity").asText();
    made.setStrength(
        switch (sensitivity) {
          case "base", "case" -> Collator.PRIMARY;
          case "accent" -> Collator.SECONDARY;
          default -> Collator.TERTIARY;
        });
    made.setCaseLevel(sensitivity.equals("case"));
    made.setDecomposition(Collator.CANONICAL_DECOMPOSITION);
    made.setNumericCollation(options.path("numeric").asBoolean(made.getNumericCollation()));
    made.setAlternateHandlingShifted(options.path("ignorePunctuation").asBoolean());
    made.setUpperCaseFirst(options.path("caseFirst").asText().equals("upper"));
    collatorKey = List.of(locale, options);
    collator = made;
    return made;
  }

  private static String number(ULocale locale, JsonNode options, String value) {
    LocalizedNumberFormatter format =
        NumberFormatter.withLocale(locale)
            .roundingMode(RoundingMode.HALF_UP)
            .integerWidth(IntegerWidth.zeroFillTo(options.path("minimumIntegerDigits").asInt(1)));
    int least = 0;
    int most = 3;
    switch (options.path("style").asText()) {
      case "percent" -> {
        format = format.unit(NoUnit.PERCENT).scale(Scale.powerOfTen(2));
        most = 0;
      }
      case "currency" -> {
        Currency currency = Currency.getInstance(options.path("currency").asText());
        format = format.unit(currency);
        least = currency.getDefaultFractionDigits();
        most = least;
      }
      case "unit" -> format = format.unit(MeasureUnit.forIdentifier(options.path("unit").asText()));
      default -> {}
    }
    boolean compact = options.path("notation").asText().equals("compact");
    if (compact) {
      format =
          format.notation(
              options.path("compactDisplay").asText().equals("long")
                  ? Notation.compactLong()
                  : Notation.compactShort());
    }
    if (options.has("maximumSignificantDigits") || options.has("minimumSignificantDigits")) {
      format =
          format.precision(
              Precision.minMaxSignificantDigits(
                  options.path("minimumSignificantDigits").asInt(1),
                  options.path("maximumSignificantDigits").asInt(21)));
    } else if (!compact
        || options.has("maximumFractionDigits")
        || options.has("minimumFractionDigits")) {
      most =
          options
              .path("maximumFractionDigits")
              .asInt(Math.max(most, options.path("minimumFractionDigits").asInt()));
      format =
          format.precision(
              Precision.minMaxFraction(
                  options.path("minimumFractionDigits").asInt(Math.min(least, most)), most));
    }
    if (!options.path("useGrouping").asBoolean(true)) {
      format = format.grouping(NumberFormatter.GroupingStrategy.OFF);
    }
    if (options.path("signDisplay").asText().equals("always")) {
      format = format.sign(NumberFormatter.SignDisplay.ALWAYS);
    }
    double approximate = Double.parseDouble(value);
    boolean special = approximate == 0 || !Double.isFinite(approximate);
    return (special ? format.format(approximate) : format.format(new BigDecimal(value))).toString();
  }

  private static String date(ULocale locale, JsonNode options, long time) {
    DateFormat format =
        options.has("dateStyle") || options.has("timeStyle")
            ? DateFormat.getDateTimeInstance(
                STYLES.indexOf(options.path("dateStyle").asText()),
                STYLES.indexOf(options.path("timeStyle").asText()),
                locale)
            : new SimpleDateFormat(
                DateTimePatternGenerator.getInstance(locale)
                    .getBestPattern(
                        skeleton(options), DateTimePatternGenerator.MATCH_HOUR_FIELD_LENGTH),
                locale);
    TimeZone zone = TimeZone.getTimeZone(options.path("timeZone").asText("UTC"));
    if (zone.getID().equals(TimeZone.UNKNOWN_ZONE_ID)) {
      throw new IllegalArgumentException("unknown time zone " + options.path("timeZone"));
    }
    format.setTimeZone(zone);
    // V8 keeps the plain space that older locale data had before AM and PM.
    return format.format(time).replace('\u202F', ' ');
  }

  private static String skeleton(JsonNode options) {
    Map<String, String> letters = new HashMap<>(DATE_FIELDS);
    letters.put(
        "hour", !options.has("hour12") ? "j" : options.path("hour12").asBoolean() ? "h" : "H");
    return letters.entrySet().stream()
        .map(
            field ->
                field.getValue().repeat(WIDTHS.indexOf(options.path(field.getKey()).asText()) + 1))
        .collect(joining());
  }

  private static String list(ULocale locale, JsonNode options, JsonNode items) {
    ListFormatter.Type type =
        switch (options.path("type").asText()) {
          case "disjunction" -> ListFormatter.Type.OR;
          case "unit" -> ListFormatter.Type.UNITS;
          default -> ListFormatter.Type.AND;
        };
    ListFormatter.Width width =
        switch (options.path("style").asText()) {
          case "short" -> ListFormatter.Width.SHORT;
          case "narrow" -> ListFormatter.Width.NARROW;
          default -> ListFormatter.Width.WIDE;
        };
    return ListFormatter.getInstance(locale, type, width)
        .format(items.valueStream().map(JsonNode::asText).toList());
  }

  private static String plural(ULocale locale, JsonNode options, double count) {
    boolean ordinal = options.path("type").asText().equals("ordinal");
    return PluralRules.forLocale(
            locale, ordinal ? PluralRules.PluralType.ORDINAL : PluralRules.PluralType.CARDINAL)
        .select(count);
  }
}
