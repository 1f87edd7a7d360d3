package io.agentworkbench.templates.markdown.internal.outline;

import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.internal.markdown.Prose;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that a step says it writes. A missing one fails the run, so only plain statements
 * count: no condition, negation, example or alternative in the same sentence.
 */
public final class PromisedFiles {
  private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS;
  private static final int MAX_SENTENCE = 600;
  private static final String MAKE =
      "\\b(?:create|write|generate|produce|update|save|construct|draft)\\b";
  private static final String MAKE_ZH = "创建|新建|生成|编写|写入|更新|输出|保存";
  private static final String FILLER =
      "(?:[\\h*:：]|\\b(?:an?|the|new|file|named|called)\\b|文件|一个){0,12}$";
  private static final Pattern BEFORE =
      Pattern.compile(
          "(?:"
              + MAKE
              + "|"
              + MAKE_ZH
              + "|\\b(?:write|save|record|log|document|summari[sz]e|append|output|store)\\b(?:(?!\\b(?:from|described|listed|defined|found|shown|given|specified|using|for)\\b).){0,80}\\b(?:to|in|into|as)\\b"
              + "|(?:记录|保存|输出|追加|写|归档|汇总)[^，,`]{0,12}[到至入进为在])"
              + FILLER,
          FLAGS);
  private static final Pattern AT_ZH = Pattern.compile("在[\\h*]*$");
  private static final Pattern AFTER_ZH =
      Pattern.compile("[\\h*]*(?:文件)?[中里]?(?:记录|更新|写|追加|细化|添加)");
  private static final Pattern AFTER_JA =
      Pattern.compile("[\\h*]*[をに][^、。]{0,12}(?:作成|記録|保存|出力|更新|生成|追記)");
  private static final Pattern AND = Pattern.compile("(?:[\\h*,、，和与及]|and){1,8}");
  private static final Pattern LIST_OF_FILES =
      Pattern.compile(
          "(?:"
              + MAKE
              + "|"
              + MAKE_ZH
              + ")[^,，:：]{0,30}(?:files|documents|文件|文档)[*\\h]*[:：][*\\h]*$",
          FLAGS);
  private static final Pattern BULLET = Pattern.compile("\\h*[-*+]\\h+\\**");
  private static final Pattern DOUBT =
      Pattern.compile(
          "\\b(?:if|when|whenever|unless|otherwise|optional(?:ly)?|or|not|never|don't|may|might|can|could|e\\.g|for example|such as"
              + "|as needed|where|any|will)\\b|如果|如有|如需|如适用|若|可选|或|不要|不得|禁止|例如|必要时|场合|場合|あれば|必要に応じ|(?:确定|判断|哪些)[^，。]{0,8}需要|→",
          FLAGS);
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "[\\[(]|XX|[Xx]xx|YYYY|NN|X\\.Y|path/to|\\b(?:foo|example|my|your)\\b|/$"
              // A file outside the workspace cannot be checked.
              + "|^[/~$]|(?:^|/)\\.\\./");

  private PromisedFiles() {}

  /** The paths as the step writes them. */
  public static List<String> in(MarkdownLines lines, Outline.Range step) {
    Set<String> files = new LinkedHashSet<>();
    boolean listing = false;
    int doubtfulDepth = Integer.MAX_VALUE;
    for (int number = step.start(); number < step.end(); number++) {
      String line = lines.prose(number);
      int depth = line.length() - line.stripLeading().length();
      // What stands below a condition is as conditional as it is.
      if (line.isBlank() || depth > doubtfulDepth || (depth == doubtfulDepth && listing)) {
        continue;
      }
      boolean doubtful = DOUBT.matcher(line).find();
      boolean heads = line.startsWith("#") || line.matches("[^-*+\\h].*[:：]\\**");
      doubtfulDepth = !doubtful ? Integer.MAX_VALUE : heads ? -1 : depth;
      Matcher bullet = BULLET.matcher(line);
      if (listing && bullet.lookingAt()) {
        Prose.paths(line).stream()
            .filter(path -> !doubtful && path.start() == bullet.end())
            .forEach(path -> files.add(path.path()));
        continue;
      }
      listing = !doubtful && line.length() <= MAX_SENTENCE && LIST_OF_FILES.matcher(line).find();
      for (String sentence : line.split("(?<!e\\.g)[.;]\\h+(?=\\p{Lu})|[。；]", -1)) {
        if (DOUBT.matcher(sentence).find()) {
          break;
        }
        files.addAll(sentence.length() <= MAX_SENTENCE ? inSentence(sentence) : List.of());
      }
    }
    files.removeIf(PLACEHOLDER.asPredicate());
    return List.copyOf(files);
  }

  private static List<String> inSentence(String sentence) {
    List<String> files = new ArrayList<>();
    int lastEnd = -1;
    for (Prose.Cited path : Prose.paths(sentence)) {
      String before = sentence.substring(0, path.start());
      String after = sentence.substring(path.end());
      if (BEFORE.matcher(before.replaceAll("`[^`]*`", "_")).find()
          || (AT_ZH.matcher(before).find() && AFTER_ZH.matcher(after).lookingAt())
          || AFTER_JA.matcher(after).lookingAt()
          || (lastEnd >= 0 && AND.matcher(before.substring(lastEnd)).matches())) {
        files.add(path.path());
        lastEnd = path.end();
      }
    }
    return files;
  }
}
