package io.agentworkbench.templates.internal.markdown;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A word in prose that may be the name of a skill.
 *
 * @param start where it begins in the text, its sigil and quotes included
 * @param certain whether the text presents it as a skill, so that it is missed if not installed
 */
public record SkillMention(String name, int start, int end, boolean certain) {
  /** Words that put a skill to use. */
  public static final String VERB =
      "\\b(?:use|using|invoke|apply|call|load|activate|follow|run|usar?|utilise[rz]?|nutze|verwende)\\b"
          + "|使用|调用|調用|运用|启用|加载|应用|执行|运行|遵循|используй(?:те)?";

  /** Words for "skill". */
  public static final String NOUN = "\\b(?:sub-)?skills?\\b|技能|スキル|스킬|навык";

  private static final int CONTEXT = 40;
  private static final int MAX_LINE = 2_000;
  private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
  private static final Pattern WORD =
      Pattern.compile(
          "(?<![\\w./\\\\@$:-])([`*\"'“「]{0,3})([/@$]?)(?:skill:)?"
              + "([A-Za-z][\\w-]{0,63}+(?::[A-Za-z][\\w-]{0,63}+)?+)"
              + "(?![\\w/\\\\-]|\\.\\w)([`*\"'”」]{0,3})");
  private static final Pattern PATH = Pattern.compile("([\\w-]{1,64})/SKILL\\.md");
  private static final Pattern AFTER_VERB =
      Pattern.compile("(?:" + VERB + ")[\\h*]*(?:the\\h+)?$", FLAGS);
  private static final Pattern AFTER_NOUN = Pattern.compile("(?:" + NOUN + ")[\\h*:：(]*$", FLAGS);
  private static final Pattern BEFORE_NOUN = Pattern.compile("\\h*(?:" + NOUN + ")", FLAGS);
  private static final Pattern LINE_START =
      Pattern.compile("(?:^|\n)(?:[\\h*]*\\d[\\d.]*[.)、]?)?[\\h*]*$");
  private static final Pattern CLAUSE_END =
      Pattern.compile("\\h*(?:$|[\n.,;:(]|[^\\p{ASCII}]|(?:to|for|and|before|first|then)\\b)");

  /** The candidates in a text, in order. Everyday words count only where they are set apart. */
  public static List<SkillMention> in(String text) {
    List<SkillMention> found = new ArrayList<>();
    for (Matcher word = WORD.matcher(text); word.find(); ) {
      String name = word.group(3);
      String before = text.substring(Math.max(0, word.start() - CONTEXT), word.start());
      String after = text.substring(word.end(), Math.min(text.length(), word.end() + CONTEXT));
      boolean code = word.group(1).contains("`") && word.group(4).contains("`");
      boolean quoted = !word.group(1).isEmpty() && !word.group(4).isEmpty();
      boolean compound = name.contains("-") || name.contains(":");
      boolean sigil = !word.group(2).isEmpty();
      boolean noun = BEFORE_NOUN.matcher(after).lookingAt() || AFTER_NOUN.matcher(before).find();
      boolean verb = AFTER_VERB.matcher(before).find();
      boolean object = verb && CLAUSE_END.matcher(after).lookingAt();
      if (compound || sigil || code || noun || object) {
        boolean invoked =
            (word.group(2).equals("/") && (verb || LINE_START.matcher(before).find()))
                || (word.group(2).equals("@") && verb);
        boolean certain =
            name.equals(name.toLowerCase(Locale.ROOT))
                && !name.matches(NOUN)
                && !isWithinCode(text, word.start())
                && (invoked
                    || (noun
                        && (sigil
                            || quoted
                            || (compound
                                && (verb || !before.matches("(?s).*\\b(?!the )\\p{Alpha}+ ")))))
                    || (object && compound && !isCommand(before)));
        found.add(new SkillMention(name, word.start(), word.end(), certain));
      }
    }
    for (Matcher path = PATH.matcher(text); path.find(); ) {
      found.add(new SkillMention(path.group(1), path.start(), path.end(), true));
    }
    found.sort(Comparator.comparingInt(SkillMention::start));
    return found;
  }

  /** A word in the middle of a command, as in {@code `nvm use lts-iron`}. */
  private static boolean isWithinCode(String text, int at) {
    String before = text.substring(Math.max(0, at - MAX_LINE), at);
    return before.substring(before.lastIndexOf('\n') + 1).chars().filter(c -> c == '`').count() % 2
        == 1;
  }

  /** What is "run" is more often a program than a skill. */
  private static boolean isCommand(String before) {
    return before.matches("(?is).*(?:run|call|执行|运行)[\\h*]*(?:the\\h+)?");
  }
}
