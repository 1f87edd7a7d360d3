package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.templates.develop.Browser;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.internal.text.Texts;
import io.agentworkbench.templates.skills.SearchPath;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

/** What the builder was given. */
public record Settings(
    Texts texts,
    List<String> checks,
    boolean allowSameFamilyReview,
    Duration timeBudget,
    Browser browser,
    int visualCorrections,
    double visualTolerance,
    SearchPath skillPath,
    List<SkillWish> skills,
    List<String> knowledgePaths,
    BigDecimal usualCostUsd) {

  /** A skill that a role should work under. */
  public record SkillWish(Crew role, String name, boolean required) {}
}
