package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Places working time across the timeline. */
final class Axis {
  private static final int MOST_TICKS = 6;
  private static final int MOST_PAUSES = 12;
  private static final long[] ROUND_SECONDS = {15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200};

  private final long length;
  private final long tick;
  private final List<History.Pause> pauses;

  Axis(History history) {
    length = Math.max(1, history.worked());
    tick =
        Stream.of(
                LongStream.of(1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000),
                LongStream.of(ROUND_SECONDS).map(seconds -> seconds * 1000),
                LongStream.iterate(Duration.ofHours(6).toMillis(), hours -> hours * 2).limit(30))
            .flatMapToLong(round -> round)
            .filter(round -> round * MOST_TICKS >= length)
            .findFirst()
            .orElse(length);
    pauses =
        history.pauses.stream()
            .filter(pause -> pause.length() >= 1000)
            .sorted(Comparator.comparingLong(History.Pause::length).reversed())
            .toList();
  }

  /** The style that spaces the grid lines. */
  String grid() {
    return "--tick:" + share(tick);
  }

  Html ruler() {
    Html ruler = tag("span.track").with("aria-hidden", "true");
    // A label close to the end would have no room.
    for (long at = 0; at < length * 0.92; at += tick) {
      ruler.add(tag("span.tick", at == 0 ? "0" : Formats.time(at)).with("style", left(at)));
    }
    return ruler.add(
        pauses.stream()
            .limit(MOST_PAUSES)
            .map(
                pause ->
                    tag("span.pause")
                        .with("style", left(pause.at()))
                        .with(
                            "title",
                            (pause.forReply() ? "Waited for a reply: " : "Rested: ")
                                + Formats.time(pause.length()))));
  }

  /** What the axis leaves out, if anything. */
  Optional<String> leftOut() {
    long total = pauses.stream().mapToLong(History.Pause::length).sum();
    return pauses.isEmpty()
        ? Optional.empty()
        : Optional.of(Formats.time(total) + " at rest or waiting for a reply, not drawn");
  }

  Html bar(String classes, long start, long end) {
    return tag("i." + classes).with("style", left(start) + ";width:" + share(end - start));
  }

  /** Bars over the time that the spans cover, without gaps too small to see. */
  List<Html> cover(String classes, Stream<Span> spans) {
    return merge(spans, length / 300).stream().map(it -> bar(classes, it.start, it.end)).toList();
  }

  /** How much time the spans cover, however they overlap. */
  static long covered(Stream<Span> spans) {
    return merge(spans, 0).stream().mapToLong(Span::length).sum();
  }

  private static List<Span> merge(Stream<Span> spans, long gap) {
    List<Span> merged = new ArrayList<>();
    for (Span span : spans.sorted(Comparator.comparingLong(it -> it.start)).toList()) {
      if (merged.isEmpty() || span.start > merged.getLast().end + gap) {
        merged.add(new Span(span.start, span.first));
      }
      merged.getLast().end = Math.max(merged.getLast().end, span.end);
    }
    return merged;
  }

  private String left(long at) {
    return "left:" + share(at);
  }

  private String share(long millis) {
    return BigDecimal.valueOf(millis * 10_000 / length, 2) + "%";
  }
}
