package io.agentworkbench.templates.playbooks.internal.everyday;

import java.util.List;
import java.util.stream.Stream;

/** The boxes that a playbook adds for its own run, and ticks as the engine sees each reached. */
enum Milestone {
  DESIGN("The design is written"),
  RED("The new test fails"),
  GREEN("The checks pass"),
  VERIFIED("Every criterion is verified"),
  REVIEWED("The review is clean"),
  ARCHIVED("The work is archived"),
  FIXED("The bug is fixed");

  final String title;

  Milestone(String title) {
    this.title = title;
  }

  static List<String> titles(Milestone... milestones) {
    return Stream.of(milestones).map(milestone -> milestone.title).toList();
  }
}
