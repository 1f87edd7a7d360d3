package io.agentworkbench.engine.internal.process;

import io.agentworkbench.CommandResult;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.spi.CommandRunner;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs commands as child processes: without a shell, and with nothing on standard input. */
public final class ProcessCommands implements CommandRunner {
  private static final long LONGEST_PAUSE_MILLIS = 20;

  @Override
  public CommandResult run(List<String> arguments, Path folder, CallContext context)
      throws IOException, InterruptedException {
    if (arguments.isEmpty()) {
      throw new IOException("The command is empty: name a program.");
    }
    if (!Files.isDirectory(folder)) {
      throw new IOException(
          "Cannot run " + arguments.getFirst() + " in " + folder + ": there is no such folder.");
    }
    Process process = context.launch(new ProcessBuilder(arguments).directory(folder.toFile()));
    process.getOutputStream().close();
    CommandOutput output = new CommandOutput(context::activity);
    // Polling, as a blocking read ignores interrupts and waits for every child that has the pipe.
    try (InputStream stdout = process.getInputStream();
        InputStream stderr = process.getErrorStream()) {
      byte[] buffer = new byte[64 * 1024];
      long pause = 1;
      while (true) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        boolean ended = !process.isAlive();
        int read = take(stdout, buffer, output.stdout) + take(stderr, buffer, output.stderr);
        if (output.pastLimit()) {
          process.destroyForcibly();
          throw new WorkbenchException(
              "`%s` was stopped, as it printed more than %d MiB. Have it print less, or write to a file."
                  .formatted(arguments.getFirst(), CommandOutput.LIMIT_MIB));
        } else if (read > 0) {
          pause = 1;
        } else if (ended) {
          return output.finish(arguments, process.exitValue());
        } else if (!process.waitFor(pause, TimeUnit.MILLISECONDS)) {
          pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS);
        }
      }
    }
  }

  private static int take(InputStream in, byte[] buffer, CommandOutput.Part into)
      throws IOException {
    int ready = Math.min(in.available(), buffer.length);
    int read = ready == 0 ? 0 : Math.max(0, in.read(buffer, 0, ready));
    into.add(buffer, read);
    return read;
  }
}
