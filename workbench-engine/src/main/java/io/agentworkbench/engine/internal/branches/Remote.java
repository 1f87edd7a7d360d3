package io.agentworkbench.engine.internal.branches;

import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.workspace.Git;
import io.agentworkbench.internal.text.PlainText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A remote of the user's repository, as seen from one branch.
 *
 * @param branch what the remote calls that branch
 */
record Remote(Path folder, String name, String branch) {
  /** The branch's upstream, or else "origin", or else the only remote. */
  static Optional<Remote> of(Path folder, String branch) throws IOException {
    Git git = Git.in(folder);
    List<String> all = git.text("remote").lines().toList();
    Optional<String> upstream =
        git.ask("config", "branch." + branch + ".remote").filter(all::contains);
    String there =
        upstream.isEmpty()
            ? branch
            : git.ask("config", "branch." + branch + ".merge")
                .orElse(branch)
                .replaceFirst("^refs/heads/", "");
    return upstream
        .or(() -> all.stream().filter(it -> it.equals("origin") || all.size() == 1).findFirst())
        .map(name -> new Remote(folder, name, there));
  }

  static Remote required(Path folder, String branch) throws IOException {
    return of(folder, branch)
        .orElseThrow(
            () ->
                new IOException(
                    "the repository has no remote 'origin'. Add one with `git remote add origin URL`."));
  }

  /** Where git notes what it last saw of a branch there. */
  String tracking(String branch) {
    return "refs/remotes/" + name + "/" + branch;
  }

  /** The commit of each of these branches that it has now. */
  Map<String, String> tips(List<String> branches) throws IOException {
    List<String> command = new ArrayList<>(List.of("ls-remote", "--heads", "--", name));
    branches.forEach(it -> command.add("refs/heads/" + it));
    Map<String, String> tips = new HashMap<>();
    Git.asUser(folder)
        .text(command.toArray(String[]::new))
        .lines()
        .map(line -> line.split("\trefs/heads/", 2))
        .forEach(entry -> tips.put(entry[1], entry[0]));
    return tips;
  }

  /** Fetches this one branch, and leaves alone what git has noted of the others. */
  void fetch() throws IOException {
    Git.asUser(folder)
        .text(
            "fetch",
            "--quiet",
            "--no-tags",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            "--",
            name,
            "+refs/heads/" + branch + ":" + tracking(branch));
  }

  /** A push would publish every commit below the run's own. */
  void requireHolds(String commit) throws IOException {
    String tip = tips(List.of(branch)).get(branch);
    if (tip == null) {
      throw new IOException(
          "%s has no branch %s for a pull request to go into. Push that branch, or start from one that it has."
              .formatted(name, branch));
    }
    Git git = Git.in(folder);
    if (git.commit(tip).isEmpty()) {
      fetch();
    }
    String unpushed = git.text("log", "--no-show-signature", "--format=%h", tip + ".." + commit);
    if (!unpushed.isEmpty()) {
      throw new IOException(
          "%s/%s lacks %s of yours (%s), which the pull request would publish. Push first, or deliver a branch."
              .formatted(
                  name,
                  branch,
                  PlainText.count(unpushed.lines().count(), "commit"),
                  Texts.list(unpushed.lines().toList())));
    }
  }

  /** Pushes exactly these commits to these branches, under the user's hooks. */
  void push(Map<String, String> commits, List<String> options) throws IOException {
    List<String> command = new ArrayList<>(List.of("push", "--no-follow-tags"));
    command.addAll(options);
    command.addAll(List.of("--", name));
    commits.forEach((to, commit) -> command.add(commit + ":refs/heads/" + to));
    Git.asUser(folder).text(command.toArray(String[]::new));
  }

  /** Lets a plain {@code git pull} work on a branch that has been pushed. */
  void track(String local) throws IOException {
    Git git = Git.in(folder);
    if (git.ask("config", "branch." + local + ".remote").isEmpty()) {
      git.text("config", "branch." + local + ".merge", "refs/heads/" + local);
      git.text("config", "branch." + local + ".remote", name);
    }
  }
}
