package io.agentworkbench.postgres.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real PostgreSQL of the test's own, on a free loopback port and in a scratch folder. */
public final class PostgresServer implements AutoCloseable {
  public static final String USER = "workbench";
  public static final String PASSWORD = "not-for-any-log";

  private static PostgresServer shared;

  private final Path folder;
  private final Path programs = programs();
  private final AtomicInteger databases = new AtomicInteger();
  private final Thread hook = new Thread(this::remove);
  private int port;

  private PostgresServer(boolean durable) throws IOException {
    folder = scratch("workbench-postgres");
    Runtime.getRuntime().addShutdownHook(hook);
    Path password = Files.writeString(folder.resolve("password"), PASSWORD);
    run(
        "initdb",
        "-U",
        USER,
        "--pwfile=" + password,
        "-A",
        "md5",
        "-E",
        "UTF8",
        "--no-locale",
        "-N");
    Files.writeString(
        folder.resolve("data/postgresql.conf"),
        "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nfsync = " + durable + "\n",
        StandardOpenOption.APPEND);
    for (int tries = 1; ; tries++) {
      port = freePort();
      try {
        up();
        return;
      } catch (IllegalStateException takenMeanwhile) {
        if (tries == 3) {
          throw takenMeanwhile;
        }
      }
    }
  }

  /** One for the whole JVM, which nobody may stop or close. */
  public static synchronized PostgresServer shared() {
    if (shared == null) {
      shared = start(false);
    }
    return shared;
  }

  /**
   * A new one. Unless it is {@code durable}, its commits outlive its own crash but no power cut.
   */
  public static PostgresServer start(boolean durable) {
    try {
      return new PostgresServer(durable);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return port;
  }

  /** The JDBC URL of a new, empty database, with the user and password in it. */
  public String newDatabase() {
    String name = "test" + databases.incrementAndGet();
    execute(url("postgres"), "CREATE DATABASE " + name);
    return url(name);
  }

  public String url(String database) {
    return "jdbc:postgresql://127.0.0.1:%s/%s?user=%s&password=%s"
        .formatted(port, database, USER, PASSWORD);
  }

  public static void execute(String url, String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Ends the server as a crash would, so that it must recover. */
  public void crash() {
    run("pg_ctl", "stop", "-m", "immediate");
  }

  /** Starts it again, on the same port. */
  public void up() {
    run("pg_ctl", "start", "-w", "-l", folder.resolve("log").toString(), "-o", "-p " + port);
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(hook);
    remove();
  }

  private void remove() {
    try {
      if (Files.exists(folder.resolve("data/postmaster.pid"))) {
        crash();
      }
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** A folder for a program that is started {@link #unprivileged}. */
  public static Path scratch(String prefix) throws IOException {
    Path folder = Files.createTempDirectory(prefix);
    if (isRoot()) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    return folder;
  }

  /** The command as "nobody" if this is root, as whom PostgreSQL does not run. */
  public static List<String> unprivileged(List<String> command) {
    List<String> all = new ArrayList<>(command);
    if (isRoot()) {
      all.addAll(0, List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    return all;
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  private void run(String program, String... arguments) {
    List<String> command = new ArrayList<>(List.of(programs.resolve(program).toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(unprivileged(command))
            .directory(folder.toFile())
            .redirectErrorStream(true);
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().put("PGDATA", folder.resolve("data").toString());
    builder.environment().put("LC_ALL", "C");
    try {
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(command + " has failed: " + output);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** On the PATH, or where Debian keeps them. */
  private static Path programs() {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    return Stream.concat(
            Stream.of(System.getenv("PATH").split(File.pathSeparator)).map(Path::of),
            Stream.of(versions == null ? new File[0] : versions)
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin")))
        .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
        .findFirst()
        .orElseThrow(
            () -> new IllegalStateException("PostgreSQL is missing. Run .ci/install.d/postgres."));
  }
}
