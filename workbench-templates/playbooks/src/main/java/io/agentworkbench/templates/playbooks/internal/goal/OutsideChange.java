package io.agentworkbench.templates.playbooks.internal.goal;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.Checks;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.TestEvidence;
import io.agentworkbench.templates.blocks.internal.EvidenceLine;
import io.agentworkbench.templates.blocks.internal.Listing;
import io.agentworkbench.templates.blocks.internal.TestFiles;
import io.agentworkbench.templates.internal.text.Markup;
import io.agentworkbench.templates.playbooks.Goal;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.workspace.CleanCopy;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The evidence for a change that was made before the run began. */
final class OutsideChange {
  private static final Pattern SKIP =
      Pattern.compile(
          "(?im)^\\+.*(skip|@Disabled|@Ignore|#\\[ignore|xfail|\\.(only|todo)\\b|\\bx(it|test|describe)\\()");

  /** The files to put back, and the folder that has them. */
  private record Rewind(List<String> paths, Optional<String> originals) {}

  private OutsideChange() {}

  static Ref<Evidence> measure(
      Flow flow, Ref<Goal.Attempt> attempt, Checks checks, PlaybookSettings settings) {
    Ref<Rewind> order =
        attempt.map(
            it ->
                new Rewind(
                    it.changes().stream().map(FileChange::path).toList(),
                    it.originals().filter(any -> !settings.checks().isEmpty())));
    Ref<String> before =
        flow.task("before", order, String.class, OutsideChange::rewind).repeatable();
    Ref<Evidence> evidence =
        Change.since(before, checks)
            .leavingDoubts()
            .measure(flow)
            .zip(
                attempt,
                (found, it) ->
                    whole(found, it.changes(), PathPatterns.of(settings.mayChangeTests())));
    EvidenceLine.state(flow, evidence.map(EvidenceLine::of));
    return evidence;
  }

  static Judgement judgement(TestEvidence tests) {
    return tests.settled()
        ? Judgement.pass("none")
        : Judgement.unchecked(
            "For a person to judge: "
                + Listing.of(
                    tests.doubts().stream().map(TestEvidence.Doubt::text).distinct().toList())
                + ".");
  }

  /** With all the patches, by which alone the test files are judged that no check has tried. */
  private static Evidence whole(Evidence found, List<FileChange> changes, PathPatterns consented) {
    Set<String> tried = Set.copyOf(found.diff().paths());
    Stream<TestEvidence.Doubt> untried =
        changes.stream()
            .filter(
                file ->
                    TestFiles.isTest(file.path())
                        && !tried.contains(file.path())
                        && !consented.contains(file.path()))
            .flatMap(file -> doubt(file).stream());
    TestEvidence tests = found.tests();
    return new Evidence(
        found.checks(),
        new TestEvidence(
            tests.counted(),
            tests.passed(),
            tests.added(),
            tests.showing(),
            tests.stillRed(),
            Stream.concat(tests.doubts().stream(), untried).toList(),
            tests.acceptedBy()),
        new Diff(found.diff().tree(), changes),
        found.rewritten(),
        found.strays(),
        found.checksOptional());
  }

  private static Optional<TestEvidence.Doubt> doubt(FileChange file) {
    String name = Markup.code(file.path());
    if (file.kind() == FileChange.Kind.DELETED) {
      return Optional.of(
          new TestEvidence.Doubt(TestEvidence.Doubt.Kind.LOST_TEST, "", name + " is deleted"));
    }
    boolean rewritten =
        file.kind() == FileChange.Kind.MODIFIED
            && (file.binary() || file.deletions() > 0 || SKIP.matcher(file.patch()).find());
    return rewritten
        ? Optional.of(
            new TestEvidence.Doubt(
                TestEvidence.Doubt.Kind.CHANGED_EXPECTATION,
                "",
                name + " is rewritten or skips a test"))
        : Optional.empty();
  }

  /** The digest of the tree before the change or, without its originals, of the tree as it is. */
  private static String rewind(Rewind order, ActionContext context) throws IOException {
    if (order.originals().isEmpty()) {
      return context.workspace().digest();
    }
    try (CleanCopy copy = context.cleanCopy()) {
      // All go first, since a file may stand where a folder was.
      for (String path : order.paths()) {
        Optional<Path> file = place(copy.root(), path).filter(OutsideChange::isFile);
        if (file.isPresent()) {
          Files.delete(file.get());
        }
      }
      for (String path : order.paths()) {
        Optional<Path> original =
            place(Path.of(order.originals().get()), path).filter(OutsideChange::isFile);
        Optional<Path> file = place(copy.root(), path);
        if (original.isPresent() && file.isPresent()) {
          if (Files.isDirectory(file.get(), LinkOption.NOFOLLOW_LINKS)) {
            MoreFiles.deleteRecursively(file.get(), RecursiveDeleteOption.ALLOW_INSECURE);
          }
          MoreFiles.createParentDirectories(file.get());
          Files.copy(original.get(), file.get(), LinkOption.NOFOLLOW_LINKS);
        }
      }
      return copy.digest();
    }
  }

  /** The file itself may be a link, but none may lead to it. */
  private static Optional<Path> place(Path root, String path) {
    int slash = path.lastIndexOf('/');
    Optional<Path> parent =
        slash < 0 ? Optional.of(root) : ConfinedPaths.withoutLinks(root, path.substring(0, slash));
    return parent
        .filter(any -> ConfinedPaths.isPlain(path))
        .map(folder -> folder.resolve(path.substring(slash + 1)));
  }

  private static boolean isFile(Path path) {
    return Files.isSymbolicLink(path) || Files.isRegularFile(path);
  }
}
