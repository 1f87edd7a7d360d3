package io.agentworkbench.cli.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line, runs its command, and turns whatever goes wrong into a message. */
@Command(
    name = "workbench",
    description = "Runs multi-agent workflows that survive crashes and wait for people.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "Exit codes: 0 completed, 1 failed, 2 bad usage or definition, 3 blocked,",
      "4 waiting, 5 completed without some of a script's calls or a note, 130 cancelled."
    })
public final class Cli {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The workspace; by default the current folder.")
  @Nullable Path dir;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "Where runs are kept; by default in your state folder.")
  @Nullable Path state;

  @Option(
      names = "--json",
      scope = ScopeType.INHERIT,
      description = "Print one JSON object on standard output.")
  boolean json;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  @Mixin StoreOptions store = new StoreOptions();

  @Mixin ClusterOptions cluster = new ClusterOptions();

  private Cli() {}

  /** Runs one command line and returns its exit code. */
  public static int run(Shell shell, List<String> arguments) {
    try {
      return execute(shell, arguments);
    } catch (ParameterException e) {
      return fail(shell, arguments, Exit.USAGE, explain(e, arguments));
    } catch (Blocked e) {
      return fail(shell, arguments, Exit.BLOCKED, String.valueOf(e.getMessage()));
    } catch (WorkbenchException e) {
      return fail(shell, arguments, Exit.USAGE, String.valueOf(e.getMessage()));
    } catch (InvalidPathException e) {
      String remedy = ". If it is not ASCII, set LC_ALL=C.UTF-8 or use bin/workbench.";
      return fail(shell, arguments, Exit.USAGE, "Not a usable path: " + e.getMessage() + remedy);
    } catch (InterruptedException e) {
      return fail(shell, arguments, Exit.CANCELLED, "Interrupted.");
    } catch (IOException | UncheckedIOException e) {
      Throwable cause = Throwables.getRootCause(e);
      String kind =
          cause instanceof FileSystemException ? " (" + cause.getClass().getSimpleName() + ")" : "";
      return fail(
          shell, arguments, Exit.FAILED, "Cannot read or write: " + cause.getMessage() + kind);
    } catch (RuntimeException | Error e) {
      String detail =
          shell.variable("WORKBENCH_DEBUG").isPresent()
              ? Throwables.getStackTraceAsString(e)
              : e + "\nSet WORKBENCH_DEBUG=1 to see where.";
      return fail(shell, arguments, Exit.FAILED, "Unexpected error: " + detail);
    }
  }

  /** What the user types to start the command. The launcher knows. */
  static String program() {
    return System.getProperty("workbench.command", "workbench");
  }

  private static int execute(Shell shell, List<String> arguments)
      throws IOException, InterruptedException {
    ParseResult parsed = parse(shell, arguments);
    Cli shared = (Cli) parsed.commandSpec().userObject();
    return shared.dispatch(parsed.asCommandLineList().getLast(), shell, arguments);
  }

  private static ParseResult parse(Shell shell, List<String> arguments) {
    // Describing a command to picocli is slow, so first only the ones that are named are described.
    try {
      ParseResult parsed =
          parser(shell, arguments::contains)
              .setUnmatchedArgumentsAllowed(true)
              .parseArgs(words(arguments));
      if (parsed.hasSubcommand() && parsed.asCommandLineList().stream().allMatch(Cli::allMatched)) {
        return parsed;
      }
    } catch (ParameterException perhapsOutOfOrder) {
      // A real mistake is found again below.
    }
    CommandLine whole = allCommands(shell);
    return whole.parseArgs(words(nameFirst(arguments, whole.getSubcommands())));
  }

  /** The parser of every command. */
  public static CommandLine allCommands(Shell shell) {
    return parser(shell, any -> true);
  }

  /** picocli knows a command's own options only after its name. */
  private static List<String> nameFirst(List<String> arguments, Map<String, CommandLine> commands) {
    int at = 0;
    while (at < arguments.size() && arguments.get(at).startsWith("-")) {
      at += takesValue(arguments.get(at), commands) ? 2 : 1;
    }
    List<String> words = new ArrayList<>(arguments);
    if (at < words.size() && words.get(at).equals("help")) {
      words.remove(at);
      words.add("--help");
    } else if (at < words.size() && commands.containsKey(words.get(at))) {
      words.addFirst(words.remove(at));
    }
    return words;
  }

  private static boolean takesValue(String option, Map<String, CommandLine> commands) {
    return commands.values().stream()
        .map(command -> command.getCommandSpec().optionsMap().get(option))
        .anyMatch(known -> known != null && known.arity().min() > 0);
  }

  private int dispatch(CommandLine chosen, Shell shell, List<String> arguments)
      throws IOException, InterruptedException {
    if (version) {
      String number =
          Objects.requireNonNullElse(Cli.class.getPackage().getImplementationVersion(), "unknown");
      shell.print(json ? Json.object().put("version", number).toString() : "workbench " + number);
      return Exit.OK;
    }
    if (help) {
      shell.print(usage(chosen));
      return Exit.OK;
    }
    if (!(chosen.getCommandSpec().userObject() instanceof Subcommand command)) {
      return fail(shell, arguments, Exit.USAGE, "Name a command.\n" + usage(chosen));
    }
    if (state != null && state.toString().matches("(?is).*/(jdbc:|postgres(ql)?:/).*")) {
      throw new WorkbenchException("--state takes a folder. For a database, use --store.");
    }
    if (store.url != null && cluster.address != null) {
      throw new WorkbenchException("--store and --temporal name different runs. Keep one.");
    }
    Arguments given =
        new Arguments(cluster.arguments())
            .over(new Arguments(store.arguments(UnaryOperator.identity())))
            .over(Arguments.of(chosen.getParseResult(), shell));
    Setup setup =
        new Setup(
            shell, json, Optional.ofNullable(state), Optional.ofNullable(dir), given, Map.of());
    if (!command.openToRuns(setup) && shell.insideRun()) {
      throw new WorkbenchException(
          "Only a person can use `%s`, and this process was started by a step of a run, which may only look at runs. Do it from your own terminal."
              .formatted(chosen.getCommandSpec().qualifiedName()));
    }
    return command.run(setup);
  }

  private static CommandLine parser(Shell shell, Predicate<String> wanted) {
    CommandLine parser = new CommandLine(new Cli());
    ServiceLoader.load(Subcommand.class).stream()
        .filter(provider -> wanted.test(name(provider)))
        .sorted(Comparator.comparing(Cli::name))
        .forEach(provider -> parser.addSubcommand(withRunOptions(new CommandLine(provider.get()))));
    return Arguments.parser(parser, shell).setUsageHelpLongOptionsMaxWidth(26);
  }

  private static CommandLine withRunOptions(CommandLine command) {
    CommandSpec spec = command.getCommandSpec();
    spec.usageMessage().sortOptions(false).abbreviateSynopsis(true);
    if (spec.userObject() instanceof Subcommand.WithRunOptions) {
      boolean hidden = spec.userObject() instanceof Subcommand.WithUnlistedRunOptions;
      Services.all(OptionGroup.class).stream()
          .flatMap(group -> CommandSpec.forAnnotatedObject(group).options().stream())
          .forEach(it -> spec.addOption(it.toBuilder().hidden(hidden || it.hidden()).build()));
    }
    command.getSubcommands().values().forEach(Cli::withRunOptions);
    return command;
  }

  private static String name(ServiceLoader.Provider<Subcommand> provider) {
    return requireNonNull(provider.type().getAnnotation(Command.class)).name();
  }

  private static String[] words(List<String> arguments) {
    return arguments.toArray(String[]::new);
  }

  private static boolean allMatched(CommandLine command) {
    return command.getUnmatchedArguments().isEmpty();
  }

  private static String usage(CommandLine command) {
    return command.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing();
  }

  private static String explain(ParameterException mistake, List<String> arguments) {
    StringWriter text = new StringWriter();
    PrintWriter lines = new PrintWriter(text);
    CommandLine command = mistake.getCommandLine();
    boolean unknownCommand =
        mistake instanceof UnmatchedArgumentException unmatched
            && !unmatched.isUnknownOption()
            && !command.getSubcommands().isEmpty();
    lines.println(
        unknownCommand
            ? "There is no command '%s'."
                .formatted(((UnmatchedArgumentException) mistake).getUnmatched().getFirst())
            : mistake.getMessage());
    UnmatchedArgumentException.printSuggestions(mistake, lines);
    if (!arguments.contains("--")
        && arguments.stream().anyMatch(word -> word.matches("(?s)-[^=]*\\s.*"))) {
      lines.println("Text that begins with - looks like an option. Put it last, after --.");
    }
    return text + "See '" + command.getCommandSpec().qualifiedName() + " --help'.";
  }

  /** The line may not have been parsed, so the option is looked for among its words. */
  private static int fail(Shell shell, List<String> arguments, int exit, String reason) {
    String message = Stores.masked(reason, arguments);
    shell.note("workbench: " + message);
    if (arguments.stream().takeWhile(word -> !word.equals("--")).anyMatch("--json"::equals)) {
      try {
        shell.print(RunJson.error(message).toString());
      } catch (UncheckedIOException unwritable) {
        // Standard error and the exit code have it.
      }
    }
    return exit;
  }
}
