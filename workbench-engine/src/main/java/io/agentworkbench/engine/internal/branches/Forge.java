package io.agentworkbench.engine.internal.branches;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.workspace.Git;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.process.Detached;
import io.agentworkbench.spi.Launcher;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** GitHub or GitLab, reached through the user's own {@code gh} or {@code glab} and its log-in. */
public final class Forge {
  /** An issue, as anyone may have written it. */
  public record Issue(String title, String body) {}

  /** A pull request, which GitLab calls a merge request. */
  record PullRequest(String number, String address, boolean open, String commit, String body) {}

  private static final String SETTING = "workbench.forge";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Path folder;
  private final String program;
  private final boolean gitlab;
  private final List<String> repository;

  private Forge(Path folder, String program, List<String> repository) {
    this.folder = folder;
    this.program = program;
    this.repository = repository;
    gitlab = program.endsWith("glab");
  }

  static Forge of(Remote remote) throws IOException {
    Git git = Git.in(remote.folder());
    String address =
        git.text("remote", "get-url", "--push", "--", remote.name())
            .replaceFirst("^(https?://)[^/]*@", "$1");
    String host = address.replaceFirst("^(\\w+://)?([^/@]*@)?([^/:]*).*", "$3");
    String program =
        git.ask("config", "--path", SETTING).orElse(host.contains("gitlab") ? "glab" : "gh");
    if (!program.matches("(/.*/)?(gh|glab)")) {
      throw new IOException(
          "git's setting %s is '%s'. Make it gh, glab, or the full path of one."
              .formatted(SETTING, program));
    }
    // Among several remotes, both programs prefer "upstream" to the one that is pushed to.
    boolean ambiguous = git.text("remote").lines().count() > 1 && !host.isEmpty();
    return new Forge(remote.folder(), program, ambiguous ? List.of("--repo", address) : List.of());
  }

  /** Reads an issue of the repository around a folder. */
  public static Issue issue(Path folder, int number) {
    try {
      Forge forge = of(Remote.required(folder, Git.in(folder).text("branch", "--show-current")));
      JsonNode issue =
          Json.read(
              forge.gitlab
                  ? forge.run("", "issue", "view", "" + number, "--output=json")
                  : forge.run("", "issue", "view", "" + number, "--json=title,body"));
      return new Issue(
          issue.path("title").asText(""),
          issue.path(forge.gitlab ? "description" : "body").asText(""));
    } catch (IOException e) {
      throw new WorkbenchException("Could not read issue " + number + ": " + e.getMessage(), e);
    }
  }

  void requireLogIn() throws IOException {
    find("workbench/log-in");
    if (gitlab) {
      // Anyone may list the merge requests of a public project.
      call("", List.of("api", "user"));
    }
  }

  /** The pull request of a branch, open or not. One from a fork's branch of that name is none. */
  Optional<PullRequest> find(String branch) throws IOException {
    if (gitlab) {
      return Json.read(run("", "mr", "list", "--all", "--source-branch=" + branch, "--output=json"))
          .valueStream()
          .filter(it -> it.path("source_project_id").equals(it.path("target_project_id")))
          .map(
              it ->
                  new PullRequest(
                      it.path("iid").asText(),
                      it.path("web_url").asText(),
                      it.path("state").asText().equals("opened"),
                      it.path("sha").asText(),
                      it.path("description").asText("")))
          .findFirst();
    }
    return Json.read(
            run(
                "",
                "pr",
                "list",
                "--state=all",
                "--head=" + branch,
                "--json=number,url,state,headRefOid,body,isCrossRepository"))
        .valueStream()
        .filter(it -> !it.path("isCrossRepository").asBoolean())
        .map(
            it ->
                new PullRequest(
                    it.path("number").asText(),
                    it.path("url").asText(),
                    it.path("state").asText().equals("OPEN"),
                    it.path("headRefOid").asText(),
                    it.path("body").asText("")))
        .findFirst();
  }

  /** Opens one for a branch that has been pushed, and gives its address. */
  String open(String branch, String into, String title, String body) throws IOException {
    // Among several remotes, glab would also guess which one has the branch.
    Stream<String> head = repository.stream().skip(1).map(address -> "--head=" + address);
    String said =
        gitlab
            ? run(
                "",
                Stream.concat(
                        Stream.of(
                            "mr",
                            "create",
                            "--yes",
                            "--source-branch=" + branch,
                            "--target-branch=" + into,
                            "--title=" + title,
                            "--description=" + body),
                        head)
                    .toArray(String[]::new))
            : run(
                body,
                "pr",
                "create",
                "--head=" + branch,
                "--base=" + into,
                "--title=" + title,
                "--body-file=-");
    return said.lines()
        .map(String::strip)
        .filter(line -> line.matches("https?://\\S+"))
        .reduce((first, last) -> last)
        .orElseThrow(() -> new IOException(program + " named no pull request. It said: " + said));
  }

  void describe(PullRequest request, String body) throws IOException {
    if (gitlab) {
      run("", "mr", "update", request.number(), "--description=" + body);
    } else {
      run(body, "pr", "edit", request.number(), "--body-file=-");
    }
  }

  private String run(String input, String... arguments) throws IOException {
    return call(input, Stream.concat(Stream.of(arguments), repository.stream()).toList());
  }

  private String call(String input, List<String> arguments) throws IOException {
    String name = gitlab ? "glab" : "gh";
    if (Detached.find(program, folder).isEmpty()) {
      throw new IOException(
          "%s is not installed, or not on the PATH. Install it, and log in with `%s auth login`."
              .formatted(program, name));
    }
    Path scratch = Files.createTempDirectory("workbench-forge");
    try {
      ProcessBuilder builder =
          new ProcessBuilder(Lists.asList(program, arguments.toArray(String[]::new)))
              .directory(folder.toFile())
              .redirectInput(Files.write(scratch.resolve("in"), input.getBytes(UTF_8)).toFile())
              .redirectOutput(scratch.resolve("out").toFile())
              .redirectError(scratch.resolve("err").toFile());
      // They would point it at another repository than the one that is pushed to, or colour its
      // JSON.
      builder
          .environment()
          .keySet()
          .removeAll(
              List.of(
                  "GH_REPO",
                  "GITLAB_REPO",
                  "GIT_DIR",
                  "GIT_WORK_TREE",
                  "GH_FORCE_TTY",
                  "CLICOLOR_FORCE"));
      Process process = Launcher.here(builder);
      try {
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
          throw new IOException(
              "%s gave no answer in %s.".formatted(name, Texts.duration(PATIENCE)));
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      } finally {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      }
      if (process.exitValue() != 0) {
        throw new IOException(
            "`%s %s %s` failed. See whether you are logged in, with `%1$s auth status`. It said:\n%s"
                .formatted(
                    name,
                    arguments.get(0),
                    arguments.get(1),
                    new String(Files.readAllBytes(scratch.resolve("err")), UTF_8).strip()));
      }
      return new String(Files.readAllBytes(scratch.resolve("out")), UTF_8);
    } finally {
      io.agentworkbench.engine.internal.store.Disk.remove(scratch);
    }
  }
}
