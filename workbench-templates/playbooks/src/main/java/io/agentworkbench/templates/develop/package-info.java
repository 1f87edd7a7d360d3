/**
 * The development workflow: from a goal and a git repository to a verdict with its evidence. Start
 * at {@link io.agentworkbench.templates.develop.Develop}.
 *
 * <p>The stages, in order:
 *
 * <ul>
 *   <li>Intake always runs. The level follows from the impact.
 *   <li>Baseline (L1, L2, Debug) runs the checks before any write, and reports red ones first. One
 *       whose program is not on {@code PATH} stops the task here.
 *   <li>Research runs if the intake asks for it, in the repository and on the web side by side. A
 *       "fact" without a line or URL is filed as an inference.
 *   <li>Diagnosis (Debug) allows no fix without a reproduction and a cause. The fix is levelled by
 *       its own size, and by all that it or the intake has at stake.
 *   <li>Clarification waits for the user if an ambiguity matters and the code cannot settle it.
 *   <li>Direct work (L0, L1) is written by the main agent. The real diff can raise the level.
 *   <li>Plan (L2). A product or domain decision waits for the user, whichever stage brings it up,
 *       and so does one of architecture or contract that cites no convention with its line. A
 *       rejection leads to a new plan or a fix.
 *   <li>Implementation (L2) has one implementer, held to the allowed paths; if it needs more, the
 *       user is asked. An incomplete handoff goes back; up to 3 files and 100 lines, its
 *       walkthrough needs only the call chain. If it is stuck, the expert takes over.
 *   <li>The walkthrough's files and functions are looked up in the repository and the diff. One
 *       that cites what is in neither goes back, twice at most. Commands, libraries' symbols,
 *       denials, trade-offs and where to extend are left to the reviewer, whose objection to a
 *       walkthrough starts a fix round.
 *   <li>Checks and review (L2). The reviewer is of another family than every author, and must cover
 *       every file and give evidence for every criterion.
 *   <li>The tester runs for high risk, several modules or a core contract. It is read-only, and
 *       works beside the reviewer or after the review that brings up the risk.
 *   <li>A secondary review runs for security, a migration, concurrency, a core contract, a serious
 *       test gap, or several modules with 5 files or 200 lines. It has a fresh session and is blind
 *       to the primary. It runs again after a rework or an edit by hand, but not after a fix round.
 *       A criterion that it finds unmet stays so until the code changes.
 *   <li>Escalation runs if reviewers differ on a P0 or P1, one reaches no conclusion, or the
 *       implementer objects and whoever found it does not withdraw it. Only that point goes to a
 *       family outside the dispute; with none left, the main agent rules. The user's rejection of a
 *       decision is never escalated.
 *   <li>Fix rounds, two at most, send an open P0 or P1, a red check or an unmet criterion to the
 *       same implementer, and then repeat the checks and review. A fix that changes nothing is
 *       reviewed again only if it objects to a finding.
 *   <li>Developer review comes after the gate, so an approval overrides nothing.
 *   <li>Knowledge and retro come after acceptance, and a retro also at a closed gate. If lessons
 *       are proposed, the main agent rules on where each belongs. It is written there if that is
 *       the project's memory, or a file in {@code knowledgePaths} that holds no uncommitted work of
 *       the user's. Otherwise it is listed. While memory's index is uncommitted, no lesson is
 *       retired, and none is added to a branch.
 * </ul>
 *
 * <p>An unsettled dispute, a write outside the allowed paths or a reviewer of the wrong family
 * makes the verdict {@code BLOCKED}. A review that skips a file or is junk, or a page that was not
 * captured, makes it {@code INCOMPLETE}, and the run may then have any status.
 *
 * <p>Direct work keeps its diff and goes on as L2 if it touches a second file, a binary one, a
 * build file, a script that a check starts or the rules, roles and skills of agents, passes 50
 * lines, meets a risk or a decision, or leaves a check red. Only an L0 change of a prose file
 * (Markdown, reStructuredText, AsciiDoc) may be longer; one of another kind of file is held to L1.
 *
 * <p>Implement, Visual Implementation and Documentation tasks change files. Debug, Test and Mixed
 * do unless the request is only for a report. Research, Plan/Architecture, Issue/Ticket and Review
 * never do.
 */
@NullMarked
package io.agentworkbench.templates.develop;

import org.jspecify.annotations.NullMarked;
