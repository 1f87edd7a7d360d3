package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.CommandResult;
import io.agentworkbench.engine.internal.workspace.TreeCopy;
import io.agentworkbench.workspace.CleanCopy;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A clean copy whose programs belong to one call. */
record CallCopy(TreeCopy tree, Delivery delivery) implements CleanCopy {
  @Override
  public Path root() {
    return tree.root();
  }

  @Override
  public Optional<CommandResult> setUp() throws IOException, InterruptedException {
    List<String> setup = delivery.scene.places().setup();
    return setup.isEmpty() ? Optional.empty() : Optional.of(check(setup));
  }

  @Override
  public CommandResult check(List<String> arguments) throws IOException, InterruptedException {
    delivery.copies.enter(tree);
    try {
      return delivery.check(arguments);
    } finally {
      delivery.copies.enter(null);
    }
  }

  @Override
  public void revert(String digest, List<String> paths) throws IOException {
    tree.revert(digest, paths);
  }

  @Override
  public String digest() throws IOException {
    return tree.digest();
  }

  @Override
  public List<FileChange> changesSince(String digest) throws IOException {
    return tree.changesSince(digest);
  }

  @Override
  public void carryBack(String digest, List<String> paths) throws IOException {
    tree.carryBack(digest, paths);
  }

  @Override
  public void close() throws IOException {
    delivery.copies.close(tree);
  }
}
