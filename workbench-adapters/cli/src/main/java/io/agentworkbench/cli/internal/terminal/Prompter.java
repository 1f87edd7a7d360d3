package io.agentworkbench.cli.internal.terminal;

import io.agentworkbench.Reply;
import io.agentworkbench.run.Question;
import io.agentworkbench.spi.QuestionHandler;
import java.io.IOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

/** Asks in the terminal, one question at a time. The end of input leaves a question open. */
public final class Prompter implements QuestionHandler {
  private final Shell shell;
  private final Progress progress;
  private final Keyboard keyboard;
  private final NoteLine notes;
  private final ReentrantLock turn = new ReentrantLock(true);
  private final Set<Question> asked = new HashSet<>();

  public Prompter(Shell shell, Progress progress, Keyboard keyboard, NoteLine notes) {
    this.shell = shell;
    this.progress = progress;
    this.keyboard = keyboard;
    this.notes = notes;
  }

  @Override
  public Optional<Reply> ask(Question question) throws InterruptedException {
    turn.lockInterruptibly();
    try {
      notes.yieldKeyboard();
      progress.pauseFor(question);
      // What was typed before a question appeared is no reply to it.
      keyboard.discardTypeAhead();
      // The engine asks again only if the last reply broke the question's schema.
      shell.note(
          asked.add(question)
              ? "\n"
                  + Questions.describe(
                      question,
                      progress.name(question.step()),
                      progress.steeringNotes(),
                      Integer.MAX_VALUE)
              : "That reply to "
                  + question.id()
                  + " does not fit. "
                  + Questions.wanted(question).orElse(""));
      return question.approval() ? approval() : value(question);
    } catch (IOException noKeyboard) {
      return Optional.empty();
    } finally {
      shell.note("");
      progress.proceed();
      notes.takeKeyboardBack();
      turn.unlock();
    }
  }

  private Optional<Reply> value(Question question) throws IOException, InterruptedException {
    return read("Your reply (Ctrl-D for later)")
        .map(typed -> Reply.value(shell.user(), Questions.value(question, typed)));
  }

  private Optional<Reply> approval() throws IOException, InterruptedException {
    while (true) {
      String choice = read("[a]pprove, [r]equest changes, [c]larify or [l]ater").orElse("l");
      switch (choice.toLowerCase(Locale.ROOT)) {
        case "a", "approve", "y", "yes" -> {
          return Optional.of(Reply.approve(shell.user()));
        }
        case "r", "reject", "n", "no" -> {
          return read("What should change").map(it -> Reply.requestChanges(shell.user(), it));
        }
        case "c", "clarify" -> {
          return read("What is unclear").map(it -> Reply.requestClarification(shell.user(), it));
        }
        case "l", "later" -> {
          return Optional.empty();
        }
        default -> shell.note("Type a, r, c or l.");
      }
    }
  }

  /** The next line that is not blank. */
  private Optional<String> read(String prompt) throws IOException, InterruptedException {
    while (true) {
      shell.err().print(progress.styled("1", prompt + ": "));
      Optional<String> line = keyboard.line();
      if (line.filter(String::isBlank).isEmpty()) {
        return line.map(String::strip);
      }
    }
  }
}
