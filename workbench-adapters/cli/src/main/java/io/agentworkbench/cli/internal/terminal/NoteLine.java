package io.agentworkbench.cli.internal.terminal;

import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.WorkbenchException;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The line below the progress in which a person types notes for the run. */
public final class NoteLine {
  private static final long POLL_MILLIS = 30;
  private static final int CTRL_U = 21;
  private static final int ESCAPE = 27;
  private static final int DELETE = 127;

  private final Shell shell;
  private final Progress progress;
  private final Keyboard keyboard;
  private final KeyMode mode = new KeyMode();
  private final ReentrantLock lock = new ReentrantLock(true);
  private final Condition changed = lock.newCondition();
  private final StringBuilder draft = new StringBuilder();
  private boolean open;
  private boolean listening;
  private boolean questionWaits;

  public NoteLine(Shell shell, Progress progress, Keyboard keyboard) {
    this.shell = shell;
    this.progress = progress;
    this.keyboard = keyboard;
  }

  /** Hands each note that is typed during the work to {@code steer}. */
  public <T> T during(Supplier<T> work, Consumer<String> steer) {
    if (!shell.ownsTerminal() || !progress.drawsBoard()) {
      return work.get();
    }
    Thread reader = Thread.ofPlatform().daemon().name("workbench-notes").start(() -> read(steer));
    try {
      return work.get();
    } finally {
      reader.interrupt();
      Uninterruptibles.joinUninterruptibly(reader);
    }
  }

  /**
   * Gives the keyboard up for a question. The rest of a note that is half typed must not become its
   * reply.
   */
  void yieldKeyboard() throws InterruptedException {
    lock.lock();
    try {
      questionWaits = true;
      while (listening && !draft.isEmpty()) {
        show();
        changed.await();
      }
      listen(false);
    } finally {
      lock.unlock();
    }
  }

  void takeKeyboardBack() {
    lock.lock();
    try {
      questionWaits = false;
      listen(open);
    } finally {
      lock.unlock();
    }
  }

  private void read(Consumer<String> steer) {
    lock.lock();
    try {
      open = true;
      if (!questionWaits) {
        // What was typed before the run began is meant for the shell, which must still find it.
        open = !keyboard.ready();
        listen(open);
      }
      while (open) {
        if (listening && keyboard.ready() && mode.inForeground()) {
          takeKeys(steer);
          show();
          changed.signalAll();
        }
        boolean unused = changed.await(POLL_MILLIS, TimeUnit.MILLISECONDS);
      }
    } catch (IOException | InterruptedException over) {
      // The run has stopped, or the terminal is gone.
    } finally {
      if (!draft.isEmpty()) {
        progress.note("This note was not sent: " + draft);
        draft.setLength(0);
      }
      open = false;
      listen(false);
      changed.signalAll();
      lock.unlock();
    }
  }

  private void takeKeys(Consumer<String> steer) throws IOException, InterruptedException {
    while (keyboard.ready()) {
      int key = keyboard.key();
      switch (key) {
        case Keyboard.NONE -> throw new EOFException();
        case '\n' -> {
          // Lines that come at once were pasted, and make one note.
          if (keyboard.ready()) {
            draft.append('\n');
          } else {
            send(steer);
          }
        }
        case DELETE, '\b' ->
            draft.setLength(draft.isEmpty() ? 0 : draft.offsetByCodePoints(draft.length(), -1));
        case CTRL_U -> draft.setLength(0);
        case ESCAPE -> skipSequence();
        default -> {
          if (key == '\t' || !Character.isISOControl(key)) {
            draft.append((char) key);
          }
        }
      }
    }
  }

  /** An arrow or a function key. */
  private void skipSequence() throws IOException, InterruptedException {
    int kind = keyboard.ready() ? keyboard.key() : Keyboard.NONE;
    while ((kind == '[' || kind == 'O') && keyboard.ready() && keyboard.key() < '@') {
      // Its last character is a letter or a tilde.
    }
  }

  private void send(Consumer<String> steer) {
    String note = draft.toString();
    draft.setLength(0);
    try {
      if (!note.isBlank()) {
        steer.accept(note);
      }
    } catch (WorkbenchException refused) {
      progress.note(String.valueOf(refused.getMessage()));
    }
  }

  private void listen(boolean wanted) {
    listening = wanted && mode.enter();
    if (!listening) {
      mode.leave();
    }
    show();
  }

  private void show() {
    String prompt =
        questionWaits ? "A question waits for this note (Enter sends, Ctrl-U drops): " : "Note: ";
    progress.showInput(
        !listening
            ? ""
            : draft.isEmpty() ? "To steer the agents, type a note and press Enter." : prompt,
        draft.toString());
  }
}
