package io.agentworkbench.engine.internal.workspace;

import java.util.List;

/** The variables by which {@code gh} and {@code glab} log in. */
public final class ForgeTokens {
  public static final List<String> NAMES =
      List.of(
          "GH_TOKEN",
          "GITHUB_TOKEN",
          "GH_ENTERPRISE_TOKEN",
          "GITHUB_ENTERPRISE_TOKEN",
          "GITLAB_TOKEN",
          "GITLAB_ACCESS_TOKEN",
          "OAUTH_TOKEN",
          "CI_JOB_TOKEN");

  private ForgeTokens() {}
}
