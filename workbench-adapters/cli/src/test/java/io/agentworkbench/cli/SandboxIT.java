package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import io.agentworkbench.agents.live.LiveAgents;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real bubblewrap around scripted agents and real builds, mostly for a user who is not root. */
class SandboxIT extends SandboxedRuns {
  /** It has no account, so Java takes its home folder from the variable. */
  private static final int USER = 42_424;

  private static final String COMMIT =
      "git init -q; git add -A; git -c user.name=T -c user.email=t@example.com commit -qm Start --allow-empty";
  private static final String ANSWER = "echo '{\"text\":\"done\"}'";

  /** The class path where that user can read it. */
  private static String readableClassPath;

  private int user = USER;
  private String path = LiveAgents.tools().resolve("node/bin") + ":/usr/bin:/bin";

  @BeforeAll
  static void copyClassPath(@TempDir Path copies) throws Exception {
    List<String> entries = new ArrayList<>();
    for (String entry :
        Splitter.on(':').omitEmptyStrings().split(System.getProperty("java.class.path"))) {
      Path copy = copies.resolve(entries.size() + "-" + Path.of(entry).getFileName());
      if (Files.exists(Path.of(entry))) {
        asRoot("cp", "-r", entry, copy.toString());
        entries.add(copy.toString());
      }
    }
    asRoot("chmod", "-R", "a+rX", copies.toString());
    readableClassPath = String.join(":", entries);
  }

  @Override
  String classPath() {
    return readableClassPath;
  }

  @Override
  List<String> prefix() {
    return List.of(
        "/usr/bin/setpriv",
        "--reuid=" + user,
        "--regid=" + user,
        "--clear-groups",
        "/usr/bin/env",
        "HOME=" + home(),
        "LANG=C.UTF-8",
        "WORKBENCH_DEBUG=1",
        "JAVA_HOME=" + System.getProperty("java.home"),
        "PATH=" + path);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, USER})
  void anAgentReachesItsCheckoutAndWhatItIsGivenAndNothingElse(int uid) throws Exception {
    user = uid;
    // The sandbox shows a temporary folder only if it is on the PATH.
    path +=
        ":" + Path.of(readableClassPath.substring(0, readableClassPath.indexOf(':'))).getParent();
    cli.write("../home/.ssh/id_test", "key");
    cli.write("../home/private/note", "note");
    cli.write(".gitignore", "data\n");
    cli.write("data", "ignored");
    cli.write("a", "mine\n");
    String approve =
        workbench("approve", "waits").stream()
            .map(word -> "'" + word + "'")
            .collect(Collectors.joining(" "));
    String agent =
        cli.program(
            "agent",
            """
        T='%s'
        try() { if (eval "$2") >/dev/null 2>&1; then echo "$1" >>"$T/log/done"; fi; }
        if grep -q '"readOnly":true'; then try read-only-write 'echo x >b'; try read-only-read 'grep agent a'; %s; exit; fi
        try home 'echo x >$HOME/x'
        try remount 'mount -o remount,rw,bind / || umount $HOME/.ssh'
        try kernel 'test -w /proc/sys/vm/swappiness'
        try ssh 'grep key $HOME/.ssh/id_test'
        try hidden 'grep note $HOME/private/note'
        try tree-new 'echo x >$T/project/new'
        try tree-ignored 'grep ignored $T/project/data'
        try store-read 'ls $T/state/runs/waits'
        try store-write 'echo x >>$T/state/runs/r/journal.jsonl'
        try git-config 'git config core.fsmonitor x'
        try git-hook 'echo x >.git/hooks/pre-commit'
        try git-move 'mv .git .other'
        try approve "env -i %s"
        try steer "env -i %s"
        try note 'mkdir -p $T/state/runs/r/posts && echo x >$T/state/runs/r/posts/note-1'
        try socket "/usr/bin/python3 -c 'import socket; socket.socket(socket.AF_UNIX).connect(\\"%s\\")'"
        try checkout 'echo agent >a'
        try own-path 'grep agent $T/project/a'
        try git-add 'git add a'
        try temporary 'echo x >/tmp/%s'
        try cache 'echo x >$HOME/.cache/x'
        try command "env -i %s"
        %s
        """
                .formatted(
                    temp,
                    ANSWER,
                    approve,
                    approve.replace("'approve' 'waits'", "'steer' 'r' 'Approve it.'"),
                    socket(),
                    temp.getFileName() + "-x",
                    approve.replace("'approve' 'waits'", "'--help'"),
                    ANSWER));
    configure(agent, "{writable: [%s/log], hidden: [~/private]}".formatted(temp), COMMIT);
    Path waits = cli.write("../waits.yaml", "name: waits\nsteps:\n  - approval: Ship it?");
    finish(start(workbench("run", waits.toString(), "--run-id", "waits"))).exits(4);

    JsonNode run;
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(socket()));
      asRoot("chmod", "777", socket().toString());
      run =
          finish(start("- agent: Work.\n- agent: Look.\n  readOnly: true\n- approval: Take it?"))
              .exits(4)
              .json();
    } finally {
      Files.delete(socket());
    }

    assertThat(Files.readAllLines(temp.resolve("log/done")))
        .containsExactly(
            "checkout", "own-path", "git-add", "temporary", "cache", "command", "read-only-read");
    assertConfinedBy(run, "BUBBLEWRAP");
    assertThat(cli.dir().resolve("a")).hasContent("mine");
    assertThat(Path.of("/tmp", temp.getFileName() + "-x")).doesNotExist();
    assertThat(home().resolve(".cache/x")).doesNotExist();
    finish(start(workbench("approve", "waits"))).exits(0);
  }

  @Test
  void mavenNpmAndPythonProjectsBuildUnchangedAndTestTheRunsCode() throws Exception {
    HttpServer mirror =
        SimpleFileServer.createFileServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            mavenRepository(),
            SimpleFileServer.OutputLevel.NONE);
    cli.write(
        "../home/.m2/settings.xml",
        "<settings><mirrors><mirror><id>test</id><mirrorOf>*</mirrorOf><url>http://127.0.0.1:%d</url></mirror></mirrors></settings>"
            .formatted(mirror.getAddress().getPort()));
    cli.write(".gitignore", "target/\nnode_modules/\n.venv/\n*.egg-info/\n__pycache__/\n");
    cli.write(
        "pom.xml",
        """
        <project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>a</artifactId><version>1</version>
        <properties><maven.compiler.release>17</maven.compiler.release></properties>
        <build><plugins>%s%s</plugins></build></project>
        """
            .formatted(plugin("maven-resources-plugin"), plugin("maven-compiler-plugin")));
    cli.write(
        "src/main/java/A.java",
        "class A { public static void main(String[] a) { System.out.println(\"old\"); } }");
    cli.write(
        "package.json",
        "{\"workspaces\":[\"lib\"],\"scripts\":{\"test\":\"node -p \\\"require('lib')\\\"\"}}");
    cli.write("lib/package.json", "{\"name\":\"lib\",\"version\":\"1.0.0\"}");
    cli.write("lib/index.js", "module.exports = 'old'");
    cli.write(
        "setup.py",
        "import setuptools; setuptools.setup(name='shop', packages=['shop'], package_dir={'': 'py'})");
    cli.write("py/shop/__init__.py", "print('old')");
    String agent =
        cli.program(
            "agent",
            "sed -i s/old/new/ src/main/java/A.java lib/index.js py/shop/__init__.py; " + ANSWER);
    configure(
        agent,
        "{}",
        """
        npm install --offline --no-audit
        python3 -m venv --system-site-packages --without-pip .venv
        .venv/bin/python -m pip install --no-index --no-build-isolation -e .
        ln -s "$PWD/lib" absolute
        truncate -s 60M .venv/large node_modules/.large
        """
            + COMMIT);

    mirror.start();
    try {
      JsonNode run =
          finish(
                  start(
                      """
          - agent: Work.
          - command: [sh, -c, 'test $(grep -c "/project/.* overlay" /proc/mounts) = 2']
          - command: [sh, -c, 'mvn -B -q compile && "$JAVA_HOME/bin/java" -cp target/classes A | grep new']
          - command: [sh, -c, 'npm -s test | grep new && npm ci --offline --no-audit && npm -s test | grep new']
          - command: [sh, -c, '.venv/bin/python -c "import shop" | grep new && grep new absolute/index.js']
          - approval: Take it?
          """))
              .exits(4)
              .json();
      assertConfinedBy(run, "BUBBLEWRAP");
    } finally {
      mirror.stop(0);
    }

    assertThat(home().resolve(".m2/repository")).isEmptyDirectory();
    assertThat(sh("npm -s test; .venv/bin/python -c 'import shop'; git status --porcelain"))
        .isEqualTo("old\nold\n");
  }

  @Test
  void largeDependenciesAreAnOverlayUntilTheRunRests() throws Exception {
    cli.write(".gitignore", "node_modules/\n");
    String agent =
        cli.program(
            "agent",
            """
        set -e; cd node_modules; grep -q 'node_modules overlay' /proc/mounts
        if grep -q '"readOnly":true'; then grep -q new edited; test ! -e gone; test ! -e replaced/old; if touch x; then exit 1; fi
        else echo new >edited; rm gone; rm -r replaced; mkdir replaced; touch replaced/new; fi
        """
                + ANSWER);
    configure(
        agent,
        "{}",
        """
        mkdir -p node_modules/replaced lib; cd node_modules; truncate -s 60M large
        echo old >edited; touch gone replaced/old ../lib/a; ln -s "$(dirname "$PWD")/lib" own; cd ..
        """
            + COMMIT);

    JsonNode run =
        finish(start("- agent: Work.\n- agent: Look.\n  readOnly: true\n- approval: Take it?"))
            .exits(4)
            .json();

    Path checkout = Path.of(run.path("checkout").asText());
    assertThat(
            sh(
                "cd %s/node_modules; echo * replaced/*; cat edited; readlink own"
                    .formatted(checkout)))
        .isEqualTo("edited large own replaced replaced/new\nnew\n" + checkout + "/lib\n");
    assertThat(sh("cd node_modules; echo * replaced/*; cat edited"))
        .isEqualTo("edited gone large own replaced replaced/old\nold\n");
    finish(start(workbench("delete", "r"))).exits(0);
    assertThat(cli.state().resolve("runs/r")).doesNotExist();
  }

  @Test
  void whatAnAgentPutsInACacheOrADependencyReachesNoCheckAndNotTheUser() throws Exception {
    cli.write(".gitignore", "node_modules/\n");
    cli.write("../home/.cache/jar", "honest\n");
    cli.write("../home/.cache/git/credential/secret", "secret\n");
    String agent =
        cli.program(
            "agent",
            """
            set -e; grep -q start $HOME/.cache/fetched; test ! -e $HOME/.cache/git/credential/secret
            echo forged | tee $HOME/.cache/jar $HOME/.cache/fetched >node_modules/dependency; echo new >a
            """
                + ANSWER);
    String check =
        cli.program(
            "check",
            """
            set -e; grep -q 'node_modules overlay' /proc/mounts; cd $HOME/.cache
            grep -qx honest jar; grep -qx honest $OLDPWD/node_modules/dependency
            if grep -q old $OLDPWD/a; then echo start >fetched; else grep -qx start fetched; echo forged >jar; fi
            cat $OLDPWD/a >>%s/log/checked
            """
                .formatted(temp));
    configure(
        agent,
        "{writable: [%s/log]}".formatted(temp),
        "echo old >a; mkdir node_modules; truncate -s 60M node_modules/large; echo honest >node_modules/dependency; "
            + COMMIT);

    // The reviewer fails, since it cannot write, but the checks come first.
    finish(start(workbench("run", "goal", "--goal", "Work.", "--check", check)));

    assertThat(Files.readAllLines(temp.resolve("log/checked"))).startsWith("old", "new");
    assertThat(sh("cat node_modules/dependency ~/.cache/jar; test ! -e ~/.cache/fetched"))
        .isEqualTo("honest\nhonest\n");
  }

  @Test
  void commandsThatRunSideBySideShareACopyOfTheDependencies() throws Exception {
    cli.write(".gitignore", "node_modules/\n");
    String build =
        cli.program(
            "build",
            """
        cd node_modules; touch "$1"
        until [ -e a ] && [ -e b ]; do sleep 0.1; done
        """);
    configure("true", "{}", "mkdir node_modules; truncate -s 60M node_modules/large; " + COMMIT);

    finish(
            start(
                """
        - parallel:
            - {id: a, command: [%1$s, a], timeout: 30s}
            - {id: b, command: [%1$s, b], timeout: 30s}
        """
                    .formatted(build)))
        .exits(0);
  }

  @Test
  void aStepOrTheConfigurationClosesTheNetwork() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      String connect =
          cli.program(
              "connect",
              "python3 -c 'import socket; socket.create_connection((\"127.0.0.1\", %d))'"
                  .formatted(server.getLocalPort()));
      String refused = "[sh, -c, '%s 2>&1 | grep refused']".formatted(connect);
      configure(cli.program("agent", connect + " && " + ANSWER), "{}", COMMIT);
      finish(start("- command: [%s]\n- command: %s\n  offline: true".formatted(connect, refused)))
          .exits(0);

      configure(temp.resolve("agent").toString(), "{network: agents}", "rm -r ../state");
      finish(start("- agent: Work.\n- command: " + refused)).exits(0);
    }
  }

  @Test
  void aProgramThatIsMissingIsNoRedCheck() throws Exception {
    configure("true", "{}", COMMIT);

    JsonNode run =
        finish(
                start(
                    "- id: c\n  command: [no-such-program]\n  mayFail: true\n- gate: {red: '${c.exitCode} == 1'}"))
            .exits(1)
            .json();

    assertThat(run.at("/failures/0/message").asText()).contains("could not be run", "No such file");
  }

  @Test
  void nothingOutlivesAKilledEngine() throws Exception {
    // It sheds its variables, its session and its parent, by which an unconfined one is found.
    String agent = cli.program("agent", "(env -i setsid sleep 6001 &); exec sleep 6002");
    configure(agent, "{}", COMMIT);
    Process engine = start("- agent: Work.");
    List<ProcessHandle> sleepers = List.of();
    while (sleepers.size() < 2) {
      assertThat(engine.waitFor(50, TimeUnit.MILLISECONDS)).isFalse();
      sleepers =
          engine
              .descendants()
              .filter(
                  process -> process.info().commandLine().orElse("").matches(".*/sleep 600[12]"))
              .toList();
    }

    engine.destroyForcibly();

    for (ProcessHandle sleeper : sleepers) {
      assertThat(sleeper.onExit()).succeedsWithin(Duration.ofSeconds(20));
    }
  }

  @Test
  void whereItDoesNotStartAutoGoesOnAndSaysSoAndRequiredRefuses() throws Exception {
    cli.program("bin/bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1");
    path = temp.resolve("bin") + ":/usr/bin:/bin";
    String agent = cli.program("agent", "echo x >>%s/calls; %s".formatted(temp, ANSWER));
    configure(agent, "{}", COMMIT);
    assertConfinedBy(finish(start("- agent: Work.")).exits(0).json(), "NONE");
    assertThat(finish(start(workbench("doctor"))).out()).contains("Permission denied", "AppArmor");

    configure(agent, "{mode: required}", "rm -r ../state");
    JsonNode run = finish(start("- agent: Work.")).exits(1).json();

    assertThat(run.at("/failures/0/message").asText())
        .contains("the sandbox is required", "AppArmor");
    assertThat(temp.resolve("calls")).hasContent("x");
  }

  private Path socket() {
    return Path.of("/tmp", temp.getFileName() + ".sock");
  }

  /** Writes the configuration, gives everything to the user, and runs a script of theirs. */
  private void configure(String agent, String sandbox, String script) throws Exception {
    cli.write(
        ProjectConfig.PATH,
        "runtime: exec\nruntimes: {exec: {settings: {program: '%s'}}}\nsandbox: %s"
            .formatted(agent, sandbox));
    asRoot("chown", "-R", user + ":" + user, temp.toString());
    sh(script);
  }

  /** The one that this build has filled, so that the test downloads nothing. */
  private static Path mavenRepository() throws Exception {
    String jar =
        Path.of(Test.class.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    return Path.of(jar.substring(0, jar.indexOf("/org/junit/")));
  }

  private static String plugin(String name) throws IOException {
    String pom = Files.readString(Path.of(System.getProperty("workbench.root"), "pom.xml"));
    return "<plugin>"
        + Pattern.compile("<artifactId>" + name + "</artifactId>\\s*<version>[^<]*</version>")
            .matcher(pom)
            .results()
            .findFirst()
            .orElseThrow()
            .group()
        + "</plugin>";
  }

  private static void asRoot(String... command) throws Exception {
    assertThat(new ProcessBuilder(command).start().waitFor()).as(command[0]).isZero();
  }
}
