package io.agentworkbench.server.chat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.internal.json.TypedValues;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Note;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.Task;
import io.agentworkbench.server.chat.Channel.Incoming;
import io.agentworkbench.server.chat.Channel.Press;
import io.agentworkbench.server.chat.Channel.Text;
import io.agentworkbench.server.chat.Channel.Unusable;
import io.agentworkbench.server.chat.internal.Loop.Work;
import io.agentworkbench.server.chat.internal.Memory.Sent;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Does what a member asks. Doing it again, as after a crash, has no further effect. */
final class Requests {
  private static final String USER = "chat.user";
  private static final String TASK = "chat.task";
  private static final Pattern ASSENT =
      Pattern.compile(
          "(?iu)(y|yes|ok|okay|approved?|lgtm|go|go ahead|proceed|looks good|👍|是|好)[.!]*");
  private static final String HELP =
      """
      Send a task in plain words. Its questions and its result come here.
      Reply to a question to answer it, and to any other message about a run to steer that run.
      /new TEXT starts a task while a question waits.
      /status [RUN] shows progress, and sends open questions again.
      /steer [RUN] TEXT gives the agents a note.
      /cancel RUN and /resume RUN stop a run and go on with it. In a reply, leave RUN out.
      /project [NAME] shows or picks where tasks go.""";

  private final String channel;
  private final Desk desk;
  private final List<Project> projects;
  private final Memory memory;
  private final News news;
  private final Outbox outbox;

  Requests(
      String channel, Desk desk, List<Project> projects, Memory memory, News news, Outbox outbox) {
    this.channel = channel;
    this.desk = desk;
    this.projects = projects;
    this.memory = memory;
    this.news = news;
    this.outbox = outbox;
  }

  /** The only runs that the user can reach, the latest first. */
  List<RunSummary> runsOf(String user) {
    return news.runs(RunQuery.all().withLabel(USER, name(user))).stream()
        .filter(run -> projects.stream().anyMatch(project -> project.holds(run)))
        .toList();
  }

  /** Acts, and gives the sending of the response. */
  Work actOn(Incoming incoming) throws InterruptedException {
    try {
      return switch (incoming) {
        case Text text -> read(text);
        case Press press -> press(press);
        case Unusable other ->
            say(other.user(), "Nothing is done with " + other.what() + ". Type a new message.");
      };
    } catch (RuntimeException e) {
      if (Thread.interrupted()) {
        // The chat is closing, and the request is not at fault.
        throw new InterruptedException();
      }
      Letter refusal = outbox.letter().say("That was not done:").quote(Loop.words(e));
      return () -> outbox.send(incoming.user(), refusal, Optional.empty());
    }
  }

  private Work read(Text text) {
    String user = text.user();
    Order order = Order.of(text.text());
    return switch (order.command()) {
      case "" -> words(text, order.rest());
      case "new" -> start(text, order.rest());
      case "status" -> status(text, order);
      case "steer" -> steer(text, order);
      case "cancel" -> cancel(user, named(text, order));
      case "resume" -> resume(user, named(text, order));
      case "project" -> project(user, order.rest());
      case "help", "start", "pair" -> say(user, HELP);
      default -> throw new WorkbenchException("There is no such command. See /help.");
    };
  }

  private Work words(Text text, String words) {
    String user = text.user();
    if (text.replyTo().isPresent()) {
      Sent sent = repliedTo(text);
      return sent.question().isEmpty()
          ? steer(user, own(user, sent.runId()), words)
          : answer(sent, words);
    }
    // It may be meant as the answer, and a task that nobody wanted costs money.
    if (runsOf(user).stream()
        .anyMatch(
            run ->
                !run.questions().isEmpty()
                    && !News.hasEnded(run.status())
                    && !run.runId().equals(runId(text)))) {
      throw new WorkbenchException(
          "A question waits. To answer, reply to its message; /status sends it again. To start another task, write /new before it.");
    }
    return start(text, words);
  }

  private Work start(Text text, String goal) {
    if (goal.isBlank()) {
      throw new WorkbenchException("Say what to do: /new TEXT.");
    }
    Project project = picked(text.user());
    // Whoever hears nothing back, as while the server is down, sends their message again.
    String task = digest(project.name() + "\n" + goal);
    for (RunSummary run : unfinished(runsOf(text.user()))) {
      if (task.equals(run.labels().get(TASK)) && !run.runId().equals(runId(text))) {
        return about(
            text.user(), run.runId(), "Run %s has that task already, so no other was started.");
      }
    }
    RunOptions options =
        project
            .options()
            .withId(runId(text))
            .withLabel(USER, name(text.user()))
            .withLabel(TASK, task)
            .withLabel(Project.LABEL, project.name());
    String runId = desk.start(Task.withGoal(project.workflow(), goal).with(options));
    Letter started =
        outbox.letter().say("Run " + runId + " has started in " + project.name() + ".");
    return () -> outbox.send(text.user(), started, Optional.of(runId));
  }

  private String runId(Text text) {
    return channel + "-" + digest(text.id());
  }

  private static String digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 12);
  }

  private Work answer(Sent sent, String words) {
    Question question = open(sent);
    String by = name(sent.user());
    if (!question.approval()) {
      return reply(sent, Reply.value(by, TypedValues.read(question.schema(), words)));
    }
    if (ASSENT.matcher(words).matches()) {
      throw new WorkbenchException("Only the button approves. A reply asks for changes.");
    }
    return reply(sent, Reply.requestChanges(by, words));
  }

  private Work press(Press press) {
    Sent sent =
        memory
            .sent(press.user(), press.message())
            .filter(message -> message.buttons().contains(press.data()))
            .orElseThrow(
                () ->
                    new WorkbenchException(
                        "That button belongs to no question that was sent to you. /status sends those that wait."));
    Question question = open(sent);
    Reply reply = Card.reply(question, press.data(), name(press.user()));
    RunResult<?> run = desk.runs().result(sent.runId());
    // What they have written here themselves, they know.
    if (reply.approved()
        && question.approval()
        && run.notes().stream()
            .skip(Card.notesShown(press.data()))
            .anyMatch(note -> !note.by().equals(reply.by()))) {
      Work refusal =
          about(
              sent.user(),
              sent.runId(),
              "Run %s has been steered since that message, so nothing was approved. Look again:");
      return () -> {
        refusal.run();
        outbox.ask(sent.user(), run, question);
      };
    }
    return reply(sent, reply);
  }

  private Question open(Sent sent) {
    return desk.runs().result(own(sent.user(), sent.runId()).runId()).questions().stream()
        .filter(it -> it.id().equals(sent.question()) && Desk.shown(it).equals(sent.shown()))
        .findAny()
        .orElseThrow(
            () ->
                new WorkbenchException(
                    "That question is no longer open: it has a reply, or what it showed has changed. See /status."));
  }

  private Work reply(Sent sent, Reply reply) {
    String recorded =
        switch (reply.kind()) {
          case APPROVED -> "Run %s has your approval.";
          case VALUE -> "Run %s has your answer.";
          case CHANGES_WANTED, CLARIFICATION_WANTED -> "Run %s is sent back, without approval.";
        };
    try {
      desk.reply(sent.runId(), sent.question(), sent.shown(), reply);
    } catch (WorkbenchException e) {
      // The reply may count although the run cannot go on.
      if (desk.runs().result(sent.runId()).replies().stream()
          .noneMatch(
              it -> it.question().id().equals(sent.question()) && it.reply().equals(reply))) {
        throw e;
      }
      Letter stuck =
          outbox
              .letter()
              .say(recorded.replace("%s", sent.runId()) + " But it cannot go on:")
              .quote(Loop.words(e));
      return () -> outbox.send(sent.user(), stuck, Optional.of(sent.runId()));
    }
    return about(sent.user(), sent.runId(), recorded);
  }

  private Work status(Text text, Order order) {
    String user = text.user();
    List<RunSummary> runs =
        order.rest().isEmpty() && text.replyTo().isEmpty()
            ? runsOf(user)
            : List.of(named(text, order));
    if (runs.isEmpty()) {
      return say(user, "You have no runs. Send a task in plain words.");
    }
    List<RunSummary> unfinished = unfinished(runs);
    return () -> {
      for (RunSummary run : unfinished.isEmpty() ? runs.subList(0, 1) : unfinished.reversed()) {
        outbox.report(user, run.runId());
      }
    };
  }

  private Work steer(Text text, Order order) {
    String user = text.user();
    if (order.firstWord().startsWith(channel + "-")) {
      return steer(user, own(user, order.firstWord()), order.afterFirstWord());
    }
    if (text.replyTo().isPresent()) {
      return steer(user, own(user, repliedTo(text).runId()), order.rest());
    }
    List<RunSummary> unfinished = unfinished(runsOf(user));
    if (unfinished.size() != 1) {
      throw new WorkbenchException("Say which run: /steer RUN TEXT. See /status.");
    }
    return steer(user, unfinished.getFirst(), order.rest());
  }

  private Work steer(String user, RunSummary run, String note) {
    if (note.isBlank()) {
      throw new WorkbenchException("Say what the agents should know: /steer TEXT.");
    }
    List<Note> notes = desk.runs().result(run.runId()).notes();
    if (News.hasEnded(run.status())) {
      throw new WorkbenchException(
          "The run has ended, so no agent would read that. Send a new task, and not as a reply.");
    }
    if (notes.isEmpty() || !notes.getLast().text().equals(note)) {
      desk.steer(run.runId(), name(user), note);
    }
    return about(user, run.runId(), "Run %s has your note.");
  }

  private Work resume(String user, RunSummary run) {
    if (run.status() == RunStatus.COMPLETED) {
      return about(user, run.runId(), "Run %s has completed, so there is nothing to resume.");
    }
    desk.resume(run.runId(), ResumeOptions.defaults());
    return about(user, run.runId(), "Run %s goes on.");
  }

  private Work cancel(String user, RunSummary run) {
    if (desk.nextTry(desk.runs().result(run.runId())).isPresent()) {
      desk.cancel(run.runId());
      return about(user, run.runId(), "Run %s will not be tried again, unless you resume it.");
    }
    if (News.hasEnded(run.status())) {
      return about(
          user, run.runId(), "Run %s has ended already: " + PlainText.words(run.status()) + ".");
    }
    desk.cancel(run.runId());
    return about(user, run.runId(), "Run %s is asked to stop.");
  }

  private Work project(String user, String name) {
    List<String> names = projects.stream().map(Project::name).toList();
    String all = "The projects are: " + String.join(", ", names) + ".";
    if (!name.isEmpty()) {
      if (!names.contains(name)) {
        throw new WorkbenchException("There is no such project. " + all);
      }
      memory.projects.put(user, name);
    }
    return say(user, "Tasks go to " + picked(user).name() + ". " + all);
  }

  private Project picked(String user) {
    String name = memory.projects.getOrDefault(user, projects.getFirst().name());
    return projects.stream()
        .filter(project -> project.name().equals(name))
        .findAny()
        .orElseThrow(
            () ->
                new WorkbenchException(
                    "The project '"
                        + name
                        + "' is no longer served. Pick one with /project NAME."));
  }

  /** Never by default: a messenger sends a bare command at a tap, also one in an agent's text. */
  private RunSummary named(Text text, Order order) {
    if (order.rest().isEmpty() && text.replyTo().isEmpty()) {
      throw new WorkbenchException(
          "Say which run: add its id, or send the command as a reply to a message about it.");
    }
    return own(text.user(), order.rest().isEmpty() ? repliedTo(text).runId() : order.rest());
  }

  private Sent repliedTo(Text text) {
    return text.replyTo()
        .flatMap(id -> memory.sent(text.user(), id))
        .orElseThrow(
            () ->
                new WorkbenchException(
                    "The message that you reply to belongs to no run. /status sends fresh ones."));
  }

  private RunSummary own(String user, String runId) {
    return runsOf(user).stream()
        .filter(run -> run.runId().equals(runId))
        .findAny()
        .orElseThrow(() -> new WorkbenchException("You have no such run. See /status."));
  }

  private static List<RunSummary> unfinished(List<RunSummary> runs) {
    return runs.stream().filter(run -> !News.hasEnded(run.status())).toList();
  }

  private String name(String user) {
    return channel + ":" + user;
  }

  private Work about(String user, String runId, String sentence) {
    Letter letter = outbox.letter().say(sentence.replace("%s", runId));
    return () -> outbox.send(user, letter, Optional.of(runId));
  }

  private Work say(String user, String text) {
    Letter letter = outbox.letter();
    text.lines().forEach(letter::say);
    return () -> outbox.send(user, letter, Optional.empty());
  }
}
