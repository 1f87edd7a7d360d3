package io.agentworkbench.engine.internal.process;

import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process as it is written down for another JVM. Ids are reused, so its start is part of it. */
record ProcessId(long pid, String start) {
  static final ProcessId SELF = of(ProcessHandle.current());

  private static final Pattern FORM = Pattern.compile("(\\d{1,18}) (\\S+)");

  static ProcessId of(ProcessHandle process) {
    return new ProcessId(
        process.pid(), process.info().startInstant().map(Instant::toString).orElse("-"));
  }

  static Optional<ProcessId> parse(String line) {
    Matcher found = FORM.matcher(line);
    return found.matches()
        ? Optional.of(new ProcessId(Long.parseLong(found.group(1)), found.group(2)))
        : Optional.empty();
  }

  /** Empty once it is gone. */
  Optional<ProcessHandle> find() {
    return ProcessHandle.of(pid).filter(process -> !start.equals("-") && of(process).equals(this));
  }

  boolean running() {
    return find().filter(process -> ProcessTable.read().running(process)).isPresent();
  }

  @Override
  public String toString() {
    return pid + " " + start;
  }
}
