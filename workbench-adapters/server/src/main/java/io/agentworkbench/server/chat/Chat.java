package io.agentworkbench.server.chat;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.chat.internal.Conversation;
import io.agentworkbench.server.chat.internal.Loop;
import io.agentworkbench.server.chat.internal.Members;
import io.agentworkbench.server.chat.internal.Memory;
import io.agentworkbench.server.chat.internal.Project;
import java.io.Closeable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Lets people start, follow, steer and answer runs in a messenger.
 *
 * <pre>{@code
 * Chat chat = Chat.builder(channel, desk, folder.resolve("chat.json"))
 *     .allow("123456789")
 *     .project("support", "answer-ticket", RunOptions.defaults())
 *     .start();
 * }</pre>
 *
 * <p>Only allowed and paired users are heard, and each reaches only the runs that they started here
 * in one of the projects. After a restart no task starts twice, and a question that may not have
 * arrived is sent again. It is thread-safe.
 */
public final class Chat implements Closeable {
  private final Memory memory;
  private final Members members;
  private final Loop hearing;
  private final Loop telling;

  private Chat(Builder builder) {
    memory = Memory.open(builder.file);
    members = new Members(builder.users, memory, builder.clock);
    Conversation conversation =
        new Conversation(
            builder.channel, builder.desk, builder.projects, members, memory, builder.problems);
    String name = builder.channel.name();
    hearing = new Loop(name + "-hearing", Duration.ZERO, conversation::hear, builder.problems);
    telling = new Loop(name + "-telling", builder.interval, conversation::tell, builder.problems);
  }

  /**
   * Begins a chat.
   *
   * @param file keeps who is paired and what has been sent. Agents must not be able to write it
   */
  public static Builder builder(Channel channel, Desk desk, Path file) {
    return new Builder(channel, desk, file);
  }

  /** Whether anyone is allowed or paired. */
  public boolean hasUsers() {
    return !members.all().isEmpty();
  }

  /**
   * Makes a code, in place of any earlier one. The first user who sends {@code /pair CODE} within
   * ten minutes is heard from then on. The code is not stored.
   */
  public String pairingCode() {
    return members.newCode();
  }

  /** Stops hearing and telling. The runs go on. */
  @Override
  public void close() {
    Loop.stop(hearing, telling);
    memory.close();
  }

  /** Sets up a {@link Chat}. It needs a project. */
  public static final class Builder {
    private final Channel channel;
    private final Desk desk;
    private final Path file;
    private final Set<String> users = new HashSet<>();
    private final List<Project> projects = new ArrayList<>();
    private Consumer<String> problems = LoggerFactory.getLogger(Chat.class)::warn;
    private InstantSource clock = InstantSource.system();
    private Duration interval = Duration.ofSeconds(2);

    private Builder(Channel channel, Desk desk, Path file) {
      this.channel = channel;
      this.desk = desk;
      this.file = file;
    }

    /** Hears the user with this {@linkplain Channel.Incoming#user id}. */
    public Builder allow(String user) {
      users.add(user);
      return this;
    }

    /**
     * Adds a place for tasks. They go to the first, until a user picks another.
     *
     * @param workflow gets each message as its {@linkplain io.agentworkbench.server.Task#goal goal}
     * @param options those of its runs, such as the workspace; the chat sets the id
     */
    public Builder project(String name, String workflow, RunOptions options) {
      if (projects.stream().anyMatch(other -> other.name().equals(name))) {
        throw new WorkbenchException("Two projects are named '" + name + "'. Rename one.");
      }
      projects.add(new Project(name, workflow, options));
      return this;
    }

    /** Takes word of failures and strangers, which is otherwise logged. */
    public Builder onProblem(Consumer<String> problems) {
      this.problems = problems;
      return this;
    }

    /** How often it looks for new questions and results; two seconds by default. */
    public Builder interval(Duration interval) {
      this.interval = interval;
      return this;
    }

    /** The clock by which pairing codes expire. */
    public Builder clock(InstantSource clock) {
      this.clock = clock;
      return this;
    }

    /**
     * Starts it on threads of its own.
     *
     * @throws io.agentworkbench.run.ConflictException if another chat is using the file
     */
    public Chat start() {
      if (projects.isEmpty()) {
        throw new WorkbenchException("A chat needs a project for its tasks. Add one.");
      }
      return new Chat(this);
    }
  }
}
