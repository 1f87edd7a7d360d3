package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.Product;
import io.agentworkbench.templates.develop.Browser;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.internal.text.Texts;
import io.agentworkbench.templates.skills.SearchPath;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What the builder was given. */
public record Settings(
    Texts texts,
    List<String> checks,
    Additions additions,
    boolean allowSameFamilyReview,
    Duration timeBudget,
    Optional<Product> product,
    Browser browser,
    int visualCorrections,
    double visualTolerance,
    SearchPath skillPath,
    List<SkillWish> skills,
    List<String> knowledgePaths,
    BigDecimal usualCostUsd,
    List<String> mayChangeTests) {
  /** A skill that a role should work under. */
  public record SkillWish(Duty role, String name, boolean required) {}

  /**
   * What the host holds every change to, besides what the workflow does.
   *
   * @param reviewers what each role is to look for
   * @param rules by title
   */
  public record Additions(
      List<String> checks,
      Map<String, String> reviewers,
      Map<String, Function<Evidence, Judgement>> rules) {}
}
