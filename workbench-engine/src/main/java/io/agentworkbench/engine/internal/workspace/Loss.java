package io.agentworkbench.engine.internal.workspace;

/** How something that only the user's tree had has come to be missing from it. */
enum Loss {
  GONE,
  /** A file that git does not track is there, with other content. */
  OVERWRITTEN
}
