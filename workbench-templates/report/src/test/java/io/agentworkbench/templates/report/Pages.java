package io.agentworkbench.templates.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads parts of a page as text. The browser's view of it is tested in {@link ReportBrowserIT}. */
final class Pages {
  private Pages() {}

  static String markup(String page, String section) {
    Matcher found =
        Pattern.compile("(?s)<section[^>]* id=\"" + section + "\".*?</section>").matcher(page);
    assertThat(found.find()).as("the page has a section '%s'", section).isTrue();
    return found.group();
  }

  static String text(String page, String section) {
    return words(markup(page, section));
  }

  /** The names of the timeline's rows that have this mark. */
  static List<String> rows(String page, String mark) {
    return Pattern.compile("<details class=\"step\"[^>]* data-" + mark + "=.*?title=\"([^\"]*)\"")
        .matcher(page)
        .results()
        .map(row -> row.group(1))
        .toList();
  }

  private static String words(String markup) {
    return markup.replaceAll("<[^>]*>", " ").replaceAll("\\s+", " ").strip();
  }
}
