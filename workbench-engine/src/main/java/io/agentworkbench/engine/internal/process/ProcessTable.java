package io.agentworkbench.engine.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.spi.Launcher;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the system knows of its processes and the JDK does not tell. */
sealed interface ProcessTable {
  /** The property lets the tests run as on a system that has none. */
  Path PROC = Path.of(System.getProperty("workbench.proc", "/proc"));

  /** For one look at the processes: it may not know those that start later. */
  static ProcessTable read() {
    return Files.exists(PROC.resolve("self/stat")) ? new Proc() : Ps.run();
  }

  /**
   * The id of the process that began its session, or -1. Where only {@code ps} can be asked, its
   * process group stands in for that.
   */
  long leader(ProcessHandle process);

  /** The JDK calls a zombie alive, and in a container there may be nobody to collect it. */
  boolean running(ProcessHandle process);

  /** The {@code NAME=value} entries that it started with; none if it is someone else's. */
  List<String> environment(ProcessHandle process);

  /** Linux. */
  record Proc() implements ProcessTable {
    private static final int STATE = 0;
    private static final int SESSION = 3;

    @Override
    public long leader(ProcessHandle process) {
      return Objects.requireNonNullElse(Longs.tryParse(stat(process, SESSION)), -1L);
    }

    @Override
    public boolean running(ProcessHandle process) {
      return process.isAlive() && !stat(process, STATE).equals("Z");
    }

    /** For a moment in the middle of an exec, a process shows an empty environment. */
    @Override
    public List<String> environment(ProcessHandle process) {
      String environment = read(process, "environ");
      for (int i = 0; i < 10 && "".equals(environment); i++) {
        if (!Set.of("R", "D").contains(stat(process, STATE))) {
          environment = read(process, "environ");
          break;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
        environment = read(process, "environ");
      }
      return Splitter.on('\0').splitToList(Strings.nullToEmpty(environment));
    }

    /** One of the fields after the program's name, or nothing. */
    private static String stat(ProcessHandle process, int field) {
      String stat = Strings.nullToEmpty(read(process, "stat"));
      String fields = stat.substring(stat.lastIndexOf(')') + 1).strip();
      return Iterables.get(Splitter.on(' ').split(fields), field, "");
    }

    /** Null if the process is gone or someone else's. A stream, as a channel heeds interrupts. */
    private static @Nullable String read(ProcessHandle process, String file) {
      try (InputStream in = new FileInputStream(PROC + "/" + process.pid() + "/" + file)) {
        return new String(in.readAllBytes(), UTF_8);
      } catch (IOException e) {
        return null;
      }
    }
  }

  /**
   * macOS and the BSDs. Each row has an id, a group, a state, and the command with its variables.
   */
  record Ps(Map<String, List<String>> rows) implements ProcessTable {
    private static final Logger LOG = LoggerFactory.getLogger(ProcessTable.class);

    private static Ps run() {
      // Without a dash, "e" adds the environment on macOS as on Linux. With one it means "all".
      ProcessBuilder ps =
          new ProcessBuilder(
                  "/bin/ps", "axeww", "-o", "pid=", "-o", "pgid=", "-o", "stat=", "-o", "command=")
              .redirectError(ProcessBuilder.Redirect.DISCARD);
      ps.environment().clear();
      Map<String, List<String>> rows = new HashMap<>();
      try (BufferedReader lines = Launcher.here(ps).inputReader(UTF_8)) {
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          List<String> row = Splitter.on(' ').omitEmptyStrings().limit(4).splitToList(line);
          if (row.size() == 4) {
            rows.put(row.getFirst(), row);
          }
        }
      } catch (IOException e) {
        LOG.warn("Neither /proc nor ps lists the processes, so orphans are not found.", e);
      }
      return new Ps(rows);
    }

    @Override
    public long leader(ProcessHandle process) {
      return Objects.requireNonNullElse(Longs.tryParse(column(process, 1)), -1L);
    }

    @Override
    public boolean running(ProcessHandle process) {
      return process.isAlive() && !column(process, 2).startsWith("Z");
    }

    @Override
    public List<String> environment(ProcessHandle process) {
      return Splitter.on(' ').splitToList(column(process, 3));
    }

    private String column(ProcessHandle process, int column) {
      return Iterables.get(rows.getOrDefault(Long.toString(process.pid()), List.of()), column, "");
    }
  }
}
