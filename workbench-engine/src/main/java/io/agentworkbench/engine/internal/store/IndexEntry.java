package io.agentworkbench.engine.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A run in the file store's index. Its summary is parsed only if a query may want it.
 *
 * @param stamp the size and time of the journal that it sums up
 * @param charges how many that journal makes
 * @param tags numbers for what queries ask about, of which labels and workflows may share one
 */
record IndexEntry(String position, String stamp, int charges, String tags, String json) {
  /** Fits no journal. */
  static final String STALE = "stale";

  private static final int TAGS = 1024;
  private static final int QUESTIONS = 14;
  private static final int MESSAGES = 15;
  private static final int FIRST_HASH = 16;

  @SuppressWarnings("EnumOrdinal") // A change of the statuses needs another layout.
  private static int tag(RunStatus status) {
    return status.ordinal();
  }

  private static int tag(String text) {
    return FIRST_HASH + Math.floorMod(text.hashCode(), TAGS - FIRST_HASH);
  }

  static IndexEntry of(RunSummary run, int charges, String stamp) throws IOException {
    BitSet tags =
        tags(
            Optional.of(run.workflow()),
            run.labels(),
            !run.questions().isEmpty(),
            run.messages() > 0);
    tags.set(tag(run.status()));
    return new IndexEntry(
        run.position(),
        stamp,
        charges,
        tags.stream().mapToObj(Integer::toString).collect(Collectors.joining(",")),
        new String(Lines.writeValue(run), UTF_8));
  }

  /** Empty if there is no such journal. */
  static String stamp(RunFolder run) {
    try {
      BasicFileAttributes file = Files.readAttributes(run.journal(), BasicFileAttributes.class);
      return file.size() + "@" + file.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    } catch (IOException gone) {
      return "";
    }
  }

  /** False for the tags of one or more runs of which none can match. */
  static Predicate<BitSet> sieve(RunQuery query) {
    BitSet statuses = new BitSet();
    query.statuses().forEach(status -> statuses.set(tag(status)));
    int[] needed =
        tags(query.workflow(), query.labels(), query.needsQuestions(), query.needsMessages())
            .stream()
            .toArray();
    return tags -> tags.intersects(statuses) && all(needed, tags);
  }

  private static boolean all(int[] needed, BitSet tags) {
    for (int tag : needed) {
      if (!tags.get(tag)) {
        return false;
      }
    }
    return true;
  }

  private static BitSet tags(
      Optional<String> workflow, Map<String, String> labels, boolean questions, boolean messages) {
    BitSet tags = new BitSet();
    tags.set(QUESTIONS, questions);
    tags.set(MESSAGES, messages);
    workflow.ifPresent(name -> tags.set(tag(name)));
    labels.forEach((name, value) -> tags.set(tag(name + "=" + value)));
    return tags;
  }

  String runId() {
    return position.substring(position.indexOf('_') + 1);
  }

  BitSet tagSet() {
    return parse(tags, 0, tags.length(), new BitSet());
  }

  private static BitSet parse(String text, int start, int end, BitSet into) {
    int tag = 0;
    for (int i = start; i <= end; i++) {
      if (i == end || text.charAt(i) == ',') {
        into.set(tag);
        tag = 0;
      } else {
        tag = tag * 10 + (text.charAt(i) - '0');
      }
    }
    return into;
  }

  RunSummary summary() throws IOException {
    return Lines.read(json.getBytes(UTF_8), RunSummary.class);
  }

  IndexEntry stale() {
    return new IndexEntry(position, STALE, charges, tags, json);
  }

  static byte[] encode(Collection<IndexEntry> entries) {
    StringBuilder text = new StringBuilder();
    for (IndexEntry entry : entries) {
      text.append(
              String.join(
                  "\t", entry.tags, entry.position, entry.stamp, "" + entry.charges, entry.json))
          .append('\n');
    }
    return Sealed.seal(text.toString().getBytes(UTF_8));
  }

  static List<IndexEntry> decode(byte[] sealed) throws IOException {
    return decode(sealed, tags -> true);
  }

  /** A rare kind of run is one among many on its page, so nothing is made of the others. */
  static List<IndexEntry> decode(byte[] sealed, Predicate<BitSet> sieve) throws IOException {
    List<IndexEntry> entries = new ArrayList<>();
    String text = new String(sealed, 0, Sealed.length(sealed), UTF_8);
    BitSet tags = new BitSet(TAGS);
    for (int start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
      tags.clear();
      if (sieve.test(parse(text, start, text.indexOf('\t', start), tags))) {
        String[] parts = text.substring(start, end).split("\t", 5);
        entries.add(
            new IndexEntry(parts[1], parts[2], Integer.parseInt(parts[3]), parts[0], parts[4]));
      }
    }
    return entries;
  }
}
