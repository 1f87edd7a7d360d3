package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Judgement;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.templates.internal.yaml.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which role does which task. A task that nobody names one for goes to the implementer.
 *
 * @param byTask by the task's id
 * @param offered the roles that the planner may name, each with the start of its instructions
 */
public record Casting(Map<String, String> byTask, Map<String, String> offered) {
  static final String USUAL = "implementer";

  /** Reads the list's "Role:" lines, and fails if one names no role that could do a task. */
  static final Action<Backlog, Casting> READ =
      Action.of("read-roles", Backlog.class, Casting.class, Casting::read);

  /** The ready-made workflows have other work for these. */
  private static final Set<String> TAKEN =
      Set.of(
          USUAL,
          "main",
          "planner",
          "coordinator",
          "critic",
          "interviewer",
          "workflow",
          "repo-researcher",
          "web-researcher",
          "reviewer",
          "secondary-reviewer",
          "escalation-reviewer");

  private static final Pattern LINE =
      Pattern.compile("(?im)^[-*+_\\h]*(role)[*_]{0,2}\\h*[:：][*_`@\\h]*([^\\n]*)");
  private static final Pattern CODE = Pattern.compile("(?ms)^\\h*(```|~~~).*?^\\h*\\1");
  private static final int SHOWN_CHARACTERS = 200;

  /** With the planner's choices for the tasks that name no role themselves. */
  Casting with(Plan plan) {
    Map<String, String> all = new TreeMap<>(byTask);
    for (Plan.Entry entry : plan.jobs()) {
      if (entry.tasks().stream().noneMatch(byTask::containsKey)) {
        entry
            .role()
            .filter(offered::containsKey)
            .ifPresent(role -> entry.tasks().forEach(id -> all.putIfAbsent(id, role)));
      }
    }
    return new Casting(all, offered);
  }

  static Judgement judge(Plan plan, Casting casting) {
    return plan.jobs().stream()
        .flatMap(entry -> entry.role().stream())
        .filter(
            role -> !role.isBlank() && !role.equals(USUAL) && !casting.offered.containsKey(role))
        .findFirst()
        .map(
            role ->
                Judgement.fail(
                    "There is no role '%s' for a task. Name one of %s, or none."
                        .formatted(role, casting.offered.keySet())))
        .orElse(Judgement.pass(""));
  }

  /** Tasks that are joined go to the first role that one of them has. */
  Optional<String> of(Job job) {
    return job.ids().stream()
        .flatMap(id -> Stream.ofNullable(byTask.get(id)))
        .findFirst()
        .filter(role -> !role.equals(USUAL));
  }

  private static Casting read(Backlog backlog, ActionContext context) {
    List<Role> writers =
        context.roles().stream()
            .filter(role -> !role.readOnly() && role.problem().isEmpty())
            .toList();
    List<String> names =
        Stream.concat(Stream.of(USUAL), writers.stream().map(Role::name)).distinct().toList();
    Map<String, String> byTask = new TreeMap<>();
    for (OpenTask item : backlog.items()) {
      // Its own line comes first in its text, and then those of the tasks that it is part of.
      Optional<String> stated =
          LINE.matcher(CODE.matcher(item.text()).replaceAll(""))
              .results()
              // "role: admin or guest" describes a field of the product.
              .filter(line -> !line.group(1).equals("role") || find(name(line), names).isPresent())
              .map(Casting::name)
              .filter(name -> !name.isEmpty())
              .findFirst();
      if (stated.isPresent()) {
        byTask.put(
            item.id(),
            find(stated.get(), names)
                .orElseThrow(
                    () ->
                        new WorkbenchException(
                            "%s:%d: there is no role '%s' that may write. Add it, or change the task's 'Role:' line and start a new build. %s"
                                .formatted(
                                    backlog.path(),
                                    item.task().line(),
                                    stated.get(),
                                    Spelling.hint(stated.get(), names)))));
      }
    }
    Map<String, String> offered = new TreeMap<>();
    writers.stream()
        .filter(role -> !TAKEN.contains(role.name()))
        .forEach(role -> offered.put(role.name(), start(role.instructions().orElse(""))));
    return new Casting(byTask, offered);
  }

  private static String name(MatchResult line) {
    return line.group(2).replaceFirst("(?s)(`|\\h+\\().*|[*_.\\s]+$", "");
  }

  /** People write "Frontend Dev" for "frontend-dev", and leave out a plugin's prefix. */
  private static Optional<String> find(String stated, List<String> names) {
    return Stream.of(
            names.stream().filter(stated::equals),
            names.stream().filter(name -> plain(name).equals(plain(stated))),
            names.stream().filter(name -> plain(name).endsWith(":" + plain(stated))))
        .flatMap(found -> found)
        .findFirst();
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[\\h_-]+", "-");
  }

  private static String start(String text) {
    int shown = Math.min(SHOWN_CHARACTERS, text.codePointCount(0, text.length()));
    return text.substring(0, text.offsetByCodePoints(0, shown));
  }
}
