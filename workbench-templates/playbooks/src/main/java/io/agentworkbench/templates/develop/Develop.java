package io.agentworkbench.templates.develop;

import com.google.common.collect.ImmutableMap;
import io.agentworkbench.Judgement;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.Product;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.templates.develop.internal.Development;
import io.agentworkbench.templates.develop.internal.Settings;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.internal.text.Texts;
import io.agentworkbench.templates.skills.SearchPath;
import io.agentworkbench.workspace.Workspace;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The development workflow. Agents supply facts and proposals; code decides the level, the stages,
 * who reviews, and the verdict.
 *
 * <pre>{@code
 * var develop = Develop.builder().checks("mvn -q verify").build();
 * RunResult<DevelopResult> run = workbench.run(develop, DevelopRequest.of("Add a retry limit"));
 * Verdict verdict = Verdict.of(run);
 * }</pre>
 *
 * <p>Its roles are main, repo-researcher, web-researcher, implementer, tester, reviewer,
 * secondary-reviewer, escalation-reviewer and expert. The host routes them; one that it does not
 * goes to its default runtime.
 *
 * <p>Developer review is required for user-visible behaviour, a public API or core contract, data,
 * architecture, key dependencies, security, concurrency, migrations, breaking or risky changes,
 * unconfirmed decisions, unclear intent, a task without checks, or on request. It is recommended
 * for other L2 changes. An approval that lapses costs no fix round, and a request for changes
 * outlasts an edit of the tree.
 *
 * <p>After a request for changes there is a new plan only if the implementer finds that it upsets
 * the old one. The reviewer marks the decisions and criteria that it overrules as superseded.
 *
 * <p>A ticket goes to {@code plan.md}, which is otherwise written for a large or risky change.
 * {@code retro.md} says what to do differently after a troubled task. A file among the project's
 * texts that replaces no bundled one is an error.
 */
public final class Develop {
  /** The workflow's name, and its section in the project's configuration. */
  public static final String NAME = "develop";

  /** One line for listings. */
  public static final String DESCRIPTION =
      "Take a goal to a verdict: plan, implement, check, review and approve.";

  private Develop() {}

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** The path of a run's {@code overview.md} in its workspace, once the intake has written it. */
  public static Optional<String> overview(RunResult<?> run) {
    return run.artifacts().stream()
        .filter(Artifact::inWorkspace)
        .map(Artifact::path)
        .filter(
            path ->
                path.startsWith(Workspace.DOCUMENTS) && path.endsWith("/" + Page.OVERVIEW.file()))
        .findFirst();
  }

  /** Settings that hold for every run. A later call overrides an earlier one. Not thread-safe. */
  public static final class Builder {
    private Texts texts = Texts.bundled();
    private List<String> checks = List.of();
    private final List<String> addedChecks = new ArrayList<>();
    private final Map<String, String> addedReviewers = new LinkedHashMap<>();
    private final Map<String, Function<Evidence, Judgement>> addedRules = new LinkedHashMap<>();
    private List<String> mayChangeTests = List.of();
    private boolean allowSameFamilyReview;
    private Duration timeBudget = Duration.ofMinutes(30);
    private Optional<Product> product = Optional.empty();
    private Browser browser = Browser.chromium();
    private int visualCorrections = 3;
    private double visualTolerance = 0.01;
    private SearchPath skillPath = SearchPath.empty();
    private final List<Settings.SkillWish> skills = new ArrayList<>();
    private List<String> knowledgePaths = List.of();
    private BigDecimal usualCostUsd = BigDecimal.TEN;

    private Builder() {}

    /**
     * Takes a project's checks, its {@code develop} section, and the prompts and documents that it
     * replaces below {@code .agents/workbench}. Roles and runtimes are for the host to apply.
     *
     * @throws WorkbenchException naming the file and line of a wrong setting
     */
    public Builder project(Path root) {
      List<String> configured = ProjectConfig.load(root).checks();
      checks = configured.isEmpty() ? checks : configured;
      DevelopSection.apply(root, this);
      Product.ofProject(root).ifPresent(this::product);
      texts = Texts.ofProject(root);
      return this;
    }

    /** Shell lines that must exit with 0. With none, they are proposed from the build file. */
    public Builder checks(String... commands) {
      checks = List.of(commands);
      return this;
    }

    /**
     * The test files that a change may alter or remove without a question, as {@linkplain
     * io.agentworkbench.AgentStep patterns}; none by default.
     */
    public Builder mayChangeTests(String... patterns) {
      mayChangeTests = List.of(patterns);
      return this;
    }

    /** A shell line that runs after the checks, wherever those come from. */
    public Builder addCheck(String command) {
      require(!command.isBlank(), "A check cannot be an empty command");
      addedChecks.add(command);
      return this;
    }

    /**
     * A further reviewer of every change, whatever its level. Its findings go through the fix
     * rounds like any others. Its step is named after its role, and it answers with a {@link
     * io.agentworkbench.templates.blocks.ReviewAnswer}.
     *
     * @param focus what it is to look for
     */
    public Builder addReviewer(String role, String focus) {
      require(
          Stream.of(Duty.values()).noneMatch(duty -> duty.id().equals(role))
              && !role.equals("primary"),
          "develop uses the name '"
              + role
              + "' itself. Give the further reviewer a role of its own");
      addedReviewers.put(role, focus);
      return this;
    }

    /**
     * A further rule of the gate, for every change. If it fails, its evidence goes to the
     * implementer in a fix round. The function must be pure.
     */
    public Builder addRule(String title, Function<Evidence, Judgement> rule) {
      addedRules.put(title, rule);
      return this;
    }

    /** Lets the reviewer be of the implementer's model family. The overview shows the waiver. */
    public Builder allowSameFamilyReview(boolean allow) {
      allowSameFamilyReview = allow;
      return this;
    }

    /** A folder whose {@code prompts/} and {@code documents/} replace the bundled files. */
    public Builder texts(Path folder) {
      texts = Texts.replacedFrom(folder);
      return this;
    }

    /**
     * The longest that one agent call, or one run of the checks, may take; 30 minutes by default.
     */
    public Builder timeBudget(Duration budget) {
      require(budget.isPositive(), "The time budget must be positive, not " + budget);
      timeBudget = budget;
      return this;
    }

    /** How to start the product. Without it, a criterion about its behaviour is not verified. */
    public Builder product(Product start) {
      product = Optional.of(start);
      return this;
    }

    /** What captures the pages of a visual task; by default Chromium from {@code PATH}. */
    public Builder browser(Browser capture) {
      browser = capture;
      return this;
    }

    /** How often a visual task is corrected after its first pass; 3 by default. */
    public Builder visualCorrections(int corrections) {
      require(corrections >= 0, "Visual corrections cannot be negative");
      visualCorrections = corrections;
      return this;
    }

    /** The share of pixels that may differ from the reference; 0.01 by default. */
    public Builder visualTolerance(double share) {
      require(
          share >= 0 && share < 1,
          "The visual tolerance is a share from 0 to below 1, not " + share);
      visualTolerance = share;
      return this;
    }

    /** Where skills are looked for after the workspace, such as the user's home. */
    public Builder skillPath(SearchPath places) {
      skillPath = places;
      return this;
    }

    /** A skill that the role works under. If it is not installed, a run stops before any spend. */
    public Builder requiredSkill(String role, String skill) {
      skills.add(new Settings.SkillWish(Duty.named(role), skill, true));
      return this;
    }

    /** A skill that the role works under if it is installed. */
    public Builder optionalSkill(String role, String skill) {
      skills.add(new Settings.SkillWish(Duty.named(role), skill, false));
      return this;
    }

    /**
     * Markdown files, as {@linkplain io.agentworkbench.AgentStep patterns}, to which a passed task
     * may add its lessons. The project's memory needs no entry here.
     */
    public Builder knowledgePaths(String... patterns) {
      knowledgePaths = List.of(patterns);
      return this;
    }

    /** A task that costs more than this gets a retrospective; 10 by default. It is not a cap. */
    public Builder usualCostUsd(BigDecimal usd) {
      require(usd.signum() >= 0, "The usual cost cannot be negative");
      usualCostUsd = usd;
      return this;
    }

    /**
     * Reads the prompts and templates, and lays out the workflow.
     *
     * @throws WorkbenchException if a replaced file cannot be read
     */
    public Workflow<DevelopRequest, DevelopResult> build() {
      var settings =
          new Settings(
              texts,
              checks,
              new Settings.Additions(
                  List.copyOf(addedChecks),
                  ImmutableMap.copyOf(addedReviewers),
                  ImmutableMap.copyOf(addedRules)),
              allowSameFamilyReview,
              timeBudget,
              product,
              browser,
              visualCorrections,
              visualTolerance,
              skillPath,
              List.copyOf(skills),
              knowledgePaths,
              usualCostUsd,
              mayChangeTests);
      return Workflow.define(
              NAME, DevelopRequest.class, DevelopResult.class, new Development(settings))
          .withDescription(DESCRIPTION);
    }

    private static void require(boolean holds, String message) {
      if (!holds) {
        throw new WorkbenchException(message + ".");
      }
    }
  }
}
