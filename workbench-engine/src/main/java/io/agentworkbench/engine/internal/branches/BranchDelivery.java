package io.agentworkbench.engine.internal.branches;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.interpreter.Offer;
import io.agentworkbench.engine.internal.interpreter.Submission;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.workspace.BranchHandover;
import io.agentworkbench.engine.internal.workspace.Git;
import io.agentworkbench.engine.internal.workspace.PrivateCheckout;
import io.agentworkbench.run.Event;
import io.agentworkbench.workspace.DeliveredBranch;
import io.agentworkbench.workspace.Destination;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Delivers a run's change as a branch, a pull request or a stack. Each step first looks whether it
 * has been taken, so all of it can be done again after a crash.
 *
 * @param workspace the user's
 * @param record takes what the run is to know
 */
public record BranchDelivery(
    String runId, Path workspace, PrivateCheckout checkout, Consumer<Event> record) {
  /** Refuses what would fail at the end, before any agent has been paid. */
  public void check(Destination destination) {
    try {
      Git git = Git.in(workspace);
      String head =
          git.commit("HEAD")
              .orElseThrow(
                  () ->
                      new IOException(
                          workspace + " is in no git repository with a commit to branch from."));
      if (git.ask("check-ignore", "--quiet", "--", workspace.toString()).isPresent()
          && !git.text("rev-parse", "--show-prefix").isEmpty()) {
        throw new IOException("git ignores " + workspace + ".");
      }
      for (String who : List.of("GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT")) {
        if (git.setting("user.useConfigOnly", "true").ask("var", who).isEmpty()) {
          throw new IOException(
              "git does not know who you are. Set user.name and user.email with `git config`.");
        }
      }
      if (git.ask("cat-file", "-e", "HEAD:.gitmodules").isPresent()
          && git.text("status", "--porcelain=v2", "--ignore-submodules=none")
              .lines()
              .anyMatch(line -> line.matches("[12u] .. S.*"))) {
        throw new IOException(
            "a submodule has uncommitted work, which the checks would see and the branch would lack. Commit it first.");
      }
      if (destination == Destination.PULL_REQUEST) {
        Remote remote =
            remote(
                git.ask("symbolic-ref", "--quiet", "HEAD")
                    .map(ref -> ref.replaceFirst("^refs/heads/", "")));
        Forge.of(remote).requireLogIn();
        remote.requireHolds(head);
        remote.push(Map.of("workbench-" + mark(head), head), List.of("--dry-run", "--no-verify"));
      }
    } catch (IOException e) {
      throw new WorkbenchException(
          "This run could not deliver to '%s': %s".formatted(destination.word(), e.getMessage()),
          e);
    }
  }

  /**
   * Readies the checkout, each time that it is opened.
   *
   * @param retried whether the run had been blocked or had failed
   */
  public void open(Destination destination, boolean retried) {
    List<String> left =
        checkout.withBranches(
            "ready the checkout for a branch",
            branches -> {
              List<String> paths = branches.begin(destination == Destination.STACK);
              if (retried) {
                branches.catchUp(runId, destination == Destination.STACK);
              }
              return paths;
            });
    if (!left.isEmpty()) {
      record.accept(
          new Event.MessagePosted(
              "",
              "A stack starts from your last commit, so the run works without your uncommitted work in "
                  + Texts.list(left)
                  + "."));
    }
  }

  public Offer deliver(String step, String key, Submission submission, UnaryOperator<String> mask) {
    ChangeText text = new ChangeText(submission, mask);
    return checkout.withBranches(
        "deliver the change",
        branches -> {
          boolean first = branches.branches().isEmpty();
          List<BranchHandover.Layer> layers =
              text.layers(
                  mark(branches.base()), first && submission.destination() == Destination.STACK);
          Offer offer = branches.offer(key, layers);
          SequencedMap<String, String> made = branches.branches();
          if (!offer.delivery().orElseThrow().delivered() || made.isEmpty()) {
            return offer;
          }
          // So the run names the branch also if what follows fails.
          if (first || submission.destination() != Destination.PULL_REQUEST) {
            made.forEach(
                (name, commit) ->
                    record.accept(
                        new Event.BranchDelivered(
                            new DeliveredBranch(name, commit, Optional.empty()))));
          }
          if (submission.destination() == Destination.PULL_REQUEST) {
            String name = made.lastEntry().getKey();
            String commit = made.lastEntry().getValue();
            record.accept(
                new Event.BranchDelivered(
                    new DeliveredBranch(
                        name, commit, Optional.of(publish(branches, name, commit, text)))));
          } else if (submission.destination() == Destination.STACK) {
            if (branches.baseBranch().isPresent()) {
              Stack.noteBase(workspace, made.keySet(), branches.baseBranch().get());
            }
            if (made.size() < layers.size()) {
              record.accept(
                  new Event.MessagePosted(
                      step,
                      "Some parts have no branch of their own, as they change nothing or your commit hooks did not take them as they are. They are in the next branch."));
            }
          }
          return offer;
        });
  }

  private String publish(BranchHandover branches, String name, String commit, ChangeText text)
      throws IOException {
    try {
      Remote remote = remote(branches.baseBranch());
      Forge forge = Forge.of(remote);
      Optional<Forge.PullRequest> known = forge.find(name);
      if (known.isEmpty()) {
        remote.requireHolds(branches.base());
      } else if (!known.get().open()) {
        if (known.get().commit().equals(commit)) {
          return known.get().address();
        }
        throw new IOException(
            known.get().address()
                + " has been merged or closed. Reopen it, or push the branch yourself.");
      }
      // Nobody has looked at it yet, and a push cannot be taken back.
      Optional<String> secret =
          text.secretIn(
              Git.in(workspace)
                  .text(
                      "log",
                      "--patch",
                      "--format=",
                      "--no-color",
                      "--no-ext-diff",
                      "--no-textconv",
                      "--no-show-signature",
                      commit,
                      "--not",
                      branches.base(),
                      "--remotes=" + remote.name(),
                      "--"));
      if (secret.isPresent()) {
        throw new IOException(
            "It adds a value from your environment or .env file. Take that out of the branch's commits or, if it is no secret, push the branch yourself: "
                + secret.get());
      }
      remote.push(Map.of(name, commit), List.of());
      remote.track(name);
      if (known.isEmpty()) {
        return forge.open(name, remote.branch(), text.title(), text.body(commit));
      }
      if (!known.get().body().contains(commit)) {
        forge.describe(known.get(), known.get().body().stripTrailing() + text.amendment(commit));
      }
      return known.get().address();
    } catch (IOException e) {
      throw new IOException(
          "it is committed on %s, but not in a pull request. Once the cause is mended, resume.\n%s"
              .formatted(name, e.getMessage()),
          e);
    }
  }

  private Remote remote(Optional<String> branch) throws IOException {
    return Remote.required(
        workspace,
        branch.orElseThrow(
            () ->
                new IOException(
                    "HEAD is detached, so no branch is there for a pull request to go into. Switch to one.")));
  }

  /** With it, a branch is never taken for another run's, whose pull request may be long merged. */
  private String mark(String base) {
    return Hashing.sha256().hashString(runId + base, UTF_8).toString().substring(0, 6);
  }
}
