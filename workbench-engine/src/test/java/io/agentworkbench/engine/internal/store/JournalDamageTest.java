package io.agentworkbench.engine.internal.store;

import static io.agentworkbench.engine.internal.store.Events.RUN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalDamageTest {
  @TempDir Path state;
  private RunStore store;
  private Path file;

  @BeforeEach
  void locate() {
    store = new FileRunStore(state);
    file = state.resolve("runs/run-1/journal.jsonl");
  }

  @Test
  void aLastRecordCutAtAnyByteIsDroppedAndTheJournalGoesOn() throws IOException {
    Events.record(store, Events.lines(3));
    byte[] whole = Files.readAllBytes(file);
    for (int cut = startOfLine(whole, 4); cut < whole.length - 1; cut++) {
      Files.write(file, Arrays.copyOf(whole, cut));

      assertThat(store.read(RUN, 0)).isEqualTo(Events.lines(2));
      assertThat(file).as("reading repairs nothing").hasSize(cut);
      try (Journal journal = store.open(RUN)) {
        assertThat(journal.history()).isEqualTo(Events.lines(2));
        journal.append(Events.line(3));
      }
      assertThat(file).hasBinaryContent(whole);
    }
  }

  @Test
  void aLastRecordThatLacksOnlyItsNewlineIsKept() throws IOException {
    Events.record(store, Events.lines(2));
    Files.writeString(file, Files.readString(file).stripTrailing());

    try (Journal journal = store.open(RUN)) {
      journal.append(Events.line(3));
    }

    assertThat(store.read(RUN, 0)).isEqualTo(Events.lines(3));
  }

  @Test
  void zerosThatAPowerCutLeftInTheLastRecordCountAsTorn() throws IOException {
    Events.record(store, Events.lines(3));
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, startOfLine(bytes, 4), bytes.length - 20, (byte) 0);
    Files.write(file, bytes);

    assertThat(store.read(RUN, 0)).isEqualTo(Events.lines(2));
  }

  @Test
  void anyChangedByteOfAWholeRecordIsReportedWithItsLine() throws IOException {
    Events.record(store, Events.lines(3));
    byte[] whole = Files.readAllBytes(file);
    for (int at = startOfLine(whole, 3); at < whole.length - 1; at++) {
      byte[] changed = whole.clone();
      changed[at] ^= 1;
      Files.write(file, changed);

      assertRefusedAndUntouched("damaged at line " + (at < startOfLine(whole, 4) ? 3 : 4));
    }
  }

  @Test
  void aRemovedRecordIsReportedAndTheRemedyWorks() throws IOException {
    Events.record(store, Events.lines(4));
    List<String> lines = new ArrayList<>(Files.readAllLines(file));
    lines.remove(2);
    Files.write(file, lines);

    assertRefusedAndUntouched("line 3", "record 3 in place of record 2", "remove that line");

    Files.write(file, lines.subList(0, 2));
    assertThat(store.read(RUN, 0)).isEqualTo(Events.lines(1));
  }

  @Test
  void aJournalSavedByAWindowsEditorReadsTheSame() throws IOException {
    Events.record(store, Events.lines(2));
    Files.writeString(file, "\ufeff" + Files.readString(file).replace("\n", "\r\n") + "\r\n");

    try (Journal journal = store.open(RUN)) {
      journal.append(Events.line(3));
    }

    assertThat(store.read(RUN, 0)).isEqualTo(Events.lines(3));
  }

  @Test
  void aNewerFormatAsksForAnUpgrade() throws IOException {
    Events.record(store, Events.lines(1));
    Files.writeString(file, Files.readString(file).replace("\"version\":2", "\"version\":3") + "{");
    assertRefusedAndUntouched("newer Workbench", "format version 3", "Upgrade");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s\n", "%s\r\n", "\uFEFF%s\n"})
  void formatOneIsRaisedByTheFirstNewRecordAndNotBefore(String form) throws IOException {
    Events.record(store, Events.lines(1));
    String header = form.formatted("{\"format\":\"workbench-journal\",\"version\":1}");
    String old = header + Files.readAllLines(file).get(1) + "\n";
    Files.writeString(file, old);
    store.open(RUN).close();
    assertThat(Files.readString(file)).isEqualTo(old);

    try (Journal journal = store.open(RUN)) {
      journal.append(Events.line(2));
    }
    assertThat(Files.readString(file)).startsWith(old.replace("\"version\":1", "\"version\":2"));
    assertThat(store.read(RUN, 0)).isEqualTo(Events.lines(2));
  }

  @Test
  void anUnknownKindOfRecordAsksForAnUpgrade() throws IOException {
    Events.record(store, Events.lines(1));
    byte[] future = Lines.sealed(Lines.write(Events.line(2).toJson().put("type", "Teleported")));
    Files.write(file, future, StandardOpenOption.APPEND);

    assertRefusedAndUntouched("newer Workbench", "line 3", "Teleported");
  }

  @Test
  void aFileThatIsNoJournalIsReported() throws IOException {
    Events.record(store, Events.lines(1));
    for (String content : List.of("", "\n", "hello\n", "{\"version\":1}\n", "[]\n")) {
      Files.writeString(file, content);

      assertRefusedAndUntouched("line 1", "header");
    }
  }

  @Test
  void aMissingJournalIsReportedAndNeverStartedAfresh() throws IOException {
    Events.record(store, Events.lines(1));
    Path backup = Files.writeString(store.folder(RUN).resolve("backup"), "uncommitted work");
    Files.delete(file);

    assertThat(store.runs()).containsExactly(RUN);
    assertThatThrownBy(() -> store.open(RUN)).hasMessageContainingAll("missing", file.toString());
    assertThatThrownBy(() -> store.create(RUN)).hasMessageContaining("already exists");
    assertThat(file).doesNotExist();
    assertThat(backup).exists();
    store.delete(RUN);
    assertThat(state.resolve("runs")).isEmptyDirectory();
  }

  @Test
  void aLostOrAlteredValueIsReportedWithItsFile() throws IOException {
    Events.record(store, List.of(Events.line(1), Events.line(2, "x".repeat(Blobs.LARGE))));
    Path blobs = file.resolveSibling("blobs");
    Path blob = blobs.resolve(Disk.list(blobs).getFirst());

    Files.writeString(blob, "\"y\"");
    assertRefusedAndUntouched("line 3", blob + " has been altered");
    Files.delete(blob);
    assertRefusedAndUntouched("line 3", blob + " is missing");
  }

  @Test
  void anAlteredValueIsWrittenAnewOnceItsRecordsAreRemoved() throws IOException {
    List<RunEvent> events = List.of(Events.line(1, "x".repeat(Blobs.LARGE)));
    Events.record(store, events);
    Path blobs = file.resolveSibling("blobs");
    Files.writeString(blobs.resolve(Disk.list(blobs).getFirst()), "\"y\"");
    Files.write(file, Lines.header());

    try (Journal journal = store.open(RUN)) {
      events.forEach(journal::append);
    }

    assertThat(store.read(RUN, 0)).isEqualTo(events);
  }

  @Test
  void aReaderDoesNotExamineWhatItSkips() throws IOException {
    List<RunEvent> events = Events.lines(3000);
    Events.record(store, events);
    byte[] bytes = Files.readAllBytes(file);
    bytes[startOfLine(bytes, 2990) + 30] ^= 1;
    // Without these lines even counting would go wrong, so the reader must have jumped them.
    Arrays.fill(bytes, startOfLine(bytes, 5), startOfLine(bytes, 500), (byte) 'x');
    Files.write(file, bytes);

    assertThat(store.read(RUN, 2995)).isEqualTo(events.subList(2995, 3000));
  }

  @Test
  void aDamagedPostIsReportedWithItsFile() throws IOException {
    Events.record(store, Events.lines(1));
    store.post(RUN, "reply", "yes");
    Path post = file.resolveSibling("posts").resolve("reply");
    for (String content : List.of("\"ye", "")) {
      Files.writeString(post, content);

      assertThatThrownBy(() -> store.posts(RUN))
          .hasMessageContainingAll("damaged", post.toString());
    }
  }

  private void assertRefusedAndUntouched(String... phrases) throws IOException {
    byte[] before = Files.readAllBytes(file);
    for (Runnable use : List.<Runnable>of(() -> store.read(RUN, 0), () -> store.open(RUN))) {
      assertThatThrownBy(use::run)
          .isInstanceOf(WorkbenchException.class)
          .hasMessageContaining(file.toString())
          .hasMessageContainingAll(phrases);
    }
    assertThat(file).hasBinaryContent(before);
    assertThat(store.held(RUN)).isFalse();
  }

  private static int startOfLine(byte[] bytes, int number) {
    int at = 0;
    for (int line = 1; line < number; at++) {
      line += bytes[at] == '\n' ? 1 : 0;
    }
    return at;
  }
}
