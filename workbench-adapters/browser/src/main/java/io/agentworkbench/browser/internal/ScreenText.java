package io.agentworkbench.browser.internal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words on a screen, line by line, and where they are. */
record ScreenText(List<List<Word>> lines) {
  private static final Pattern POINT = Pattern.compile("(\\d{1,4}), *(\\d{1,4})");

  record Point(int x, int y) {}

  record Word(String text, int left, int right, int y) {}

  /** From Tesseract's table, whose rows of level 5 are words. */
  static ScreenText parse(String tsv) {
    return new ScreenText(
        List.copyOf(
            tsv
                .lines()
                .map(Splitter.on('\t')::splitToList)
                .filter(
                    row ->
                        row.size() == 12 && row.getFirst().equals("5") && !row.getLast().isBlank())
                .collect(groupingBy(row -> row.subList(1, 5), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(rows -> rows.stream().map(ScreenText::word).toList())
                .toList()));
  }

  private static Word word(List<String> row) {
    List<Integer> box =
        row.subList(6, 10).stream().map(it -> Integer.parseInt(it) / Frame.ZOOM).toList();
    return new Word(
        row.getLast(), box.get(0), box.get(0) + box.get(2), box.get(1) + box.get(3) / 2);
  }

  String text() {
    return lines.stream().map(ScreenText::text).collect(joining("\n"));
  }

  private static String text(List<Word> words) {
    return words.stream().map(Word::text).collect(joining(" "));
  }

  String targets() {
    return lines.stream()
        .map(
            line ->
                "%s (x %s to %s, y %s)"
                    .formatted(
                        text(line), line.getFirst().left, line.getLast().right, line.getFirst().y))
        .collect(joining("\n"));
  }

  Point find(String target) throws IOException {
    Matcher point = POINT.matcher(target);
    if (point.matches()) {
      return new Point(Integer.parseInt(point.group(1)), Integer.parseInt(point.group(2)));
    }
    List<List<Word>> found = new ArrayList<>();
    int length = Splitter.on(' ').splitToList(target).size();
    for (List<Word> line : lines) {
      for (int from = 0; from + length <= line.size(); from++) {
        if (text(line.subList(from, from + length)).equals(target)) {
          found.add(line.subList(from, from + length));
        }
      }
    }
    if (found.size() != 1) {
      throw new IOException(
          "'%s' is on the screen %s times. Give the target as x,y."
              .formatted(target, found.size()));
    }
    List<Word> words = found.getFirst();
    return new Point((words.getFirst().left + words.getLast().right) / 2, words.getFirst().y);
  }
}
