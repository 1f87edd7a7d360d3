package io.agentworkbench.cli.internal;

import io.agentworkbench.cli.internal.terminal.Shell;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The options that were given, each as {@code --name=value} with any path made absolute, so that
 * they mean the same in a later process and another folder.
 */
record Arguments(List<String> all) {
  static Arguments of(CommandLine.ParseResult parsed, Shell shell) {
    List<String> all = new ArrayList<>();
    for (OptionSpec option : parsed.matchedOptionsSet()) {
      for (String value : option.originalStringValues()) {
        all.add(option.longestName() + "=" + absolute(option, value, shell));
      }
    }
    return new Arguments(all);
  }

  /** A parser that reads values the way every command does. */
  static CommandLine parser(CommandLine parser, Shell shell) {
    return parser
        // A goal or a reply may begin with @, or be the name of a command.
        .setExpandAtFiles(false)
        .setAllowSubcommandsAsOptionParameters(true)
        .setOverwrittenOptionsAllowed(true)
        .registerConverter(Path.class, shell::resolve)
        .registerConverter(EngineOptions.Program.class, EngineOptions.Program::new)
        .registerConverter(Duration.class, Arguments::duration);
  }

  /** Fills in the annotated fields of {@code options}. */
  <T> T fill(T options, Shell shell) {
    CommandLine parser = parser(new CommandLine(options), shell);
    parser
        .setAllowOptionsAsOptionParameters(true)
        // Here two dashes can only be a value, such as a goal that was typed into a form.
        .setEndOfOptionsDelimiter("\0--")
        .parseArgs(among(parser.getCommandSpec()).toArray(String[]::new));
    return options;
  }

  /** Those that belong to an {@link OptionGroup}. */
  Arguments remembered() {
    return new Arguments(
        Services.all(OptionGroup.class).stream()
            .flatMap(group -> among(CommandSpec.forAnnotatedObject(group)).stream())
            .toList());
  }

  /** These, and the earlier ones that they do not replace. */
  Arguments over(Arguments earlier) {
    List<String> replaced = all.stream().map(Arguments::name).toList();
    return new Arguments(
        Stream.concat(earlier.all.stream().filter(it -> !replaced.contains(name(it))), all.stream())
            .toList());
  }

  private List<String> among(CommandSpec spec) {
    return all.stream().filter(it -> spec.optionsMap().containsKey(name(it))).toList();
  }

  private static String name(String argument) {
    return argument.substring(0, argument.indexOf('='));
  }

  private static String absolute(OptionSpec option, String value, Shell shell) {
    Class<?> type = option.auxiliaryTypes()[0];
    if (type == Path.class) {
      return shell.resolve(value).toString();
    }
    return type == EngineOptions.Program.class
        ? EngineOptions.Program.of(value, shell).command()
        : value;
  }

  private static Duration duration(String typed) {
    return Durations.parse(typed)
        .orElseThrow(
            () ->
                new CommandLine.TypeConversionException(
                    "'" + typed + "' is not a time with a unit, such as 90s, 12h or 7d."));
  }
}
