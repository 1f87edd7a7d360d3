package io.agentworkbench.engine.internal.workspace;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What is known of the branches that a private checkout delivers. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
final class BranchNote {
  /**
   * A branch on its way to a commit.
   *
   * @param before empty if it is new
   */
  record Move(String name, String before, String commit) {}

  /** The user's commit that the lowest branch starts from. */
  String base = "";

  /** The commit that the next one goes on. */
  String commit = "";

  /** That commit's files, as a tree of the run's store. */
  String tree = "";

  /** The lowest first. */
  List<Move> branches = new ArrayList<>();

  /** Noted before any ref is written, with the tree that the last of them holds. */
  List<Move> pending = List.of();

  String pendingTree = "";

  /**
   * Whether the checkout has been, or would have to be, parted from the user's uncommitted work.
   */
  boolean parted;

  /** How often in a row the hooks have rewritten the change. */
  int rewrites;

  static BranchNote read(RunFolder run) throws IOException {
    return Disk.readJson(run.branchNote(), BranchNote.class);
  }

  void save(RunFolder run) throws IOException {
    Disk.writeJson(run.branchNote(), this);
  }
}
