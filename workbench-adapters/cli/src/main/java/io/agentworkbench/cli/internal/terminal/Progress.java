package io.agentworkbench.cli.internal.terminal;

import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.RunListener;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Shows a run on standard error: plain lines in a pipe, and in a terminal finished work above a
 * board that is redrawn in place.
 */
public final class Progress implements RunListener, AutoCloseable {
  private static final String CSI = "\033[";
  private static final Duration FRAME = Duration.ofMillis(120);

  private final Shell shell;
  private final Optional<Screen> screen;
  private final boolean colour;
  private final ReentrantLock lock = new ReentrantLock();
  private final EventLines words = new EventLines();
  private final ProgressBoard board = new ProgressBoard(words::name);
  private final StringBuilder unprinted = new StringBuilder();
  private final Map<String, CountDownLatch> questionsSeen = new ConcurrentHashMap<>();
  private final Map<Integer, String> steeringNotes = new ConcurrentSkipListMap<>();
  private String input = "";
  private int boardHeight;
  private boolean begun;
  private boolean paused;
  private volatile boolean closed;

  public Progress(Shell shell) {
    this.shell = shell;
    this.screen = shell.screen().filter(any -> !shell.variable("TERM").orElse("").equals("dumb"));
    this.colour = shell.variable("NO_COLOR").isEmpty();
    if (screen.isPresent()) {
      Thread.ofPlatform().daemon().name("workbench-progress").start(this::animate);
    }
  }

  /** Shows steps under other names than their paths, and leaves out those that get none. */
  public void nameSteps(Function<String, Optional<String>> names) {
    change(() -> words.nameSteps(names));
  }

  /** A step as the progress calls it. */
  String name(String step) {
    lock.lock();
    try {
      return words.name(step);
    } finally {
      lock.unlock();
    }
  }

  /** Takes in what earlier sessions of the run have used and were told. */
  public void include(RunResult<?> earlier) {
    earlier.notes().forEach(note -> steeringNotes.put(note.number(), note.text()));
    change(() -> board.add(earlier.spend()));
  }

  /** The texts of the run's notes so far, in order. */
  List<String> steeringNotes() {
    return List.copyOf(steeringNotes.values());
  }

  @Override
  public void onEvent(RunEvent event) {
    change(
        () -> {
          // A run also takes itself up again after each reply, which is no news. Records are
          // retired before the first time.
          if (begun && event.event() instanceof Event.RunResumed) {
            return;
          }
          begun |= !(event.event() instanceof Event.Retired);
          board.update(event);
          words.of(event).forEach(this::add);
        });
    if (event.event() instanceof Event.NoteAdded note) {
      steeringNotes.put(note.number(), note.text());
    }
    if (event.event() instanceof Event.QuestionAsked asked) {
      seen(asked.question()).countDown();
    }
  }

  /** Shows a line among the progress. */
  public void note(String text) {
    change(() -> add(new EventLines.Line(EventLines.Tone.NOTICE, PlainText.visible(text))));
  }

  /** Clears the board, and holds further lines back until {@link #proceed}. */
  void pauseFor(Question question) throws InterruptedException {
    // Events arrive on another thread; what led to the question belongs above it. A question of an
    // earlier session makes no event, hence the short wait.
    boolean unused = seen(question).await(300, TimeUnit.MILLISECONDS);
    change(
        () -> {
          draw(false);
          paused = true;
        });
  }

  boolean drawsBoard() {
    return screen.isPresent();
  }

  /**
   * Shows a prompt and the end of what has been typed below the board; nothing if both are empty.
   */
  void showInput(String prompt, String typed) {
    int room = screen.map(Screen::columns).orElse(0) - 3;
    String shown =
        prompt
            + Text.end(
                PlainText.visible(typed.replaceAll("\\s", " ")),
                Math.max(10, room - prompt.length()));
    change(
        () -> input = shown.isEmpty() ? "" : "  " + (typed.isEmpty() ? styled("2", shown) : shown));
  }

  void proceed() {
    change(() -> paused = false);
  }

  /** Safe text in the terminal's style for an SGR code. */
  String styled(String code, String text) {
    return screen.isPresent() && colour ? CSI + code + "m" + text + CSI + "0m" : text;
  }

  @Override
  public void close() {
    change(
        () -> {
          paused = false;
          draw(false);
          closed = true;
        });
  }

  private CountDownLatch seen(Question question) {
    return questionsSeen.computeIfAbsent(question.id(), id -> new CountDownLatch(1));
  }

  private void add(EventLines.Line line) {
    String text = line.text();
    Optional<String> shown =
        switch (line.tone()) {
          case DETAIL -> Optional.empty();
          case HEADING -> Optional.of(screen.isEmpty() ? "== " + text : styled("1", text));
          case STARTED -> screen.isEmpty() ? Optional.of(text) : Optional.empty();
          case GOOD -> Optional.of(mark("32", "✓") + text);
          case BAD -> Optional.of(mark("31", "✗") + text);
          case NOTICE -> Optional.of(styled("36", text));
        };
    shown.ifPresent(it -> unprinted.append(it).append('\n'));
  }

  private String mark(String code, String sign) {
    return screen.isEmpty() ? "" : "  " + styled(code, sign) + " ";
  }

  private void change(Runnable change) {
    lock.lock();
    try {
      change.run();
      if (screen.isEmpty()) {
        draw(false);
      }
    } finally {
      lock.unlock();
    }
  }

  private void animate() {
    try {
      while (!closed) {
        change(() -> draw(begun));
        Thread.sleep(FRAME);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Writes one frame at once, so that it does not flicker. */
  private void draw(boolean withBoard) {
    if (paused || closed) {
      return;
    }
    StringBuilder frame = new StringBuilder();
    if (boardHeight > 0) {
      frame.append("\r" + CSI + boardHeight + "A" + CSI + "J");
    }
    frame.append(unprinted);
    unprinted.setLength(0);
    boardHeight = 0;
    if (withBoard && screen.isPresent()) {
      List<String> lines = board.lines(screen.get(), Instant.now());
      // With wrapping off, the board keeps its height even if the window has shrunk.
      frame.append(CSI + "?7l");
      lines.subList(0, lines.size() - 1).forEach(line -> frame.append(line).append('\n'));
      frame.append(styled("2", lines.getLast())).append('\n');
      frame.append(input.isEmpty() ? "" : input + "\n").append(CSI + "?7h");
      boardHeight = lines.size() + (input.isEmpty() ? 0 : 1);
    }
    shell.err().print(frame);
  }
}
