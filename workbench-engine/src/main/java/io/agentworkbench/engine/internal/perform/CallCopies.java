package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.engine.internal.workspace.TreeCopy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The clean copies that one call has open. */
final class CallCopies {
  private final Scene scene;
  private final String key;
  private final AtomicInteger made = new AtomicInteger();
  private final Queue<TreeCopy> open = new ConcurrentLinkedQueue<>();
  private volatile @Nullable TreeCopy current;

  CallCopies(Scene scene, String key) {
    this.scene = scene;
    this.key = key;
  }

  TreeCopy make(List<String> worktree, boolean inBubblewrap) throws IOException {
    TreeCopy copy =
        scene
            .places()
            .copies()
            .make(
                scene.places().workspace(worktree),
                key + "/" + made.incrementAndGet(),
                inBubblewrap && scene.places().isolation(worktree).isPresent());
    open.add(copy);
    return copy;
  }

  void close(TreeCopy copy) throws IOException {
    open.remove(copy);
    scene.places().copies().close(copy);
  }

  /** The one in which the call is running a program, if any. */
  Optional<TreeCopy> current() {
    return Optional.ofNullable(current);
  }

  /** Has the call's programs run in this copy or, given null, in its workspace again. */
  void enter(@Nullable TreeCopy copy) {
    current = copy;
  }

  /** The one that holds this folder, if any. */
  Optional<TreeCopy> around(Path folder) {
    return open.stream().filter(copy -> folder.startsWith(copy.top())).findFirst();
  }
}
