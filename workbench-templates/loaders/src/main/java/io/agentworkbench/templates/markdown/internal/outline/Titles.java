package io.agentworkbench.templates.markdown.internal.outline;

import java.text.Normalizer;
import java.util.regex.Pattern;

/** What a heading says about its section. */
final class Titles {
  /** How a heading is numbered. */
  enum Label {
    PHASE,
    STEP,
    NUMBER,
    NONE
  }

  private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS;
  private static final String CJK_NUMBER = "[一二三四五六七八九十零〇]{1,3}";
  private static final String NUMBER =
      "(?:\\d{1,3}(?:[.-]\\d{1,3}){0,3}[a-z]?(?![\\d])|"
          + CJK_NUMBER
          + "|(?-i:[IVX]{1,4}|[A-H])\\b(?!\\h\\p{L})|(?:one|two|three|four|five|six|seven|eight|nine|ten)\\b)";
  private static final String PHASE =
      "(?:phase|stage|part|fase|faza|etapa|этап|фаза|giai đoạn|aşama|tahap|阶段|階段|フェーズ|段階|페이즈)\\h*#?"
          + NUMBER
          + "|第\\h*"
          + NUMBER
          + "\\h*(?:阶段|階段|段階|部分|フェーズ)";
  private static final String STEP =
      "(?:step|task|schritt|[ée]tape|pass?o|passaggio|stap|steg|trin|krok|шаг|крок|bước|adım|langkah"
          + "|步骤|步驟|ステップ|手順|단계|스텝)\\h*#?"
          + NUMBER
          + "|第\\h*"
          + NUMBER
          + "\\h*步|\\d{1,2}\\h*단계";
  private static final Pattern PHASE_LABEL = Pattern.compile(PHASE, FLAGS);
  private static final Pattern STEP_LABEL = Pattern.compile(STEP, FLAGS);
  private static final Pattern NUMBER_LABEL =
      Pattern.compile(
          "\\d{1,3}(?:[.-]\\d{1,3}){0,3}[a-z]?(?:[.):、\\]]|\\x{FE0F}?\\u20E3|\\h|$)|"
              + CJK_NUMBER
              + "[、.)]|[IVX]{1,4}\\.\\h");

  /** A word and a number, in a language that the lists above lack. */
  private static final Pattern OTHER_LABEL =
      Pattern.compile("\\p{L}[\\p{L}\\p{M}]{1,14}\\h\\d{1,2}\\h?[:.—–]", FLAGS);

  private static final Pattern NOT_A_SEQUENCE =
      Pattern.compile(
          "(?:option|example|case|scenario|method|rule|tip|note|issue|problem|error|pattern|level|tier|version|mode"
              + "|approach|path|variant|template|principle|agent|question|story|opci[oó]n|op[cç][aã]o|opzione|e[jx]empl[eo]|beispiel"
              + "|cas|caso|fall|variante|вариант|пример|cách|옵션|방법|예시)\\h(?:\\d|[A-Z]\\b)"
              + "|(?:方案|方式|方法|选项|選項|示例|场景|場景|情况|情況|问题|問題|例|オプション|ケース|パターン)\\h?[\\dA-Z一二三四五]",
          FLAGS);
  private static final Pattern LINE_LABEL =
      Pattern.compile("(?:" + PHASE + "|" + STEP + ")\\h*(?:[:.—–(、-]|\\*\\*|$)", FLAGS);

  /** Titles that end in one of these words hold what to know, not what to do. */
  private static final Pattern BACKGROUND =
      Pattern.compile(
          "(?:^|.*\\b)(?:pre-?requisites?|pre-?conditions?|trigger conditions|principles?|rules?|guidelines?|guardrails"
              + "|constraints?|conventions?|standards|polic(?:y|ies)|practices|anti-?patterns|pitfalls|gotchas|mistakes|caveats"
              + "|notes?|tips|reminders|warnings?|criteria|definition of done|checklist|examples?|usage|references?|resources"
              + "|see also|overview|introduction|purpose|background|philosophy|methodology|goals?|objectives?|faq|limitations|options|flags"
              + "|arguments|parameters|output (?:description|structure|template)|(?:output|response|report|answer|explanation) format|expected \\w+|deliverables"
              + "|(?:known|common) (?:issues|problems|errors).*|error handling|failure (?:points|modes)|edge cases|(?:table of )?contents|next steps|benefits|scenarios|use cases"
              + "|hinweise|regeln|voraussetzungen|beispiele?|notas|reglas|regras|(?:pr[eé]-?)?requisitos(?: previos)?"
              + "|pr[eé]-?requis|règles|remarques|princ[ií]p(?:ios|es)|e[jx]empl[eo]s?|правила|примечания|принципы|примеры?|lưu ý|nguyên tắc|quy tắc)"
              + "|(?:requirements|inputs?|outputs?|context|role|important|features|capabilities|triggers?)"
              + "|(?:troubleshoot|red flags|when |if |in case|on (?:failure|error)|what (?:to avoid|not)|why |related|do not|don't|never"
              + "|output on|roll ?back|emergency|alternative|example|quick (?:start|ref|commands)|fehlerbehebung|dépannage|soluci[oó]n de).*"
              + "|.*(?:原则|原則|规则|規則|规范|准则|约束|注意|注意事项|注意事項|注意点|前提|前置条件|前提条件|前置要求|示例|范例|使用例|用法|参考|参考资料|概述|概要|背景"
              + "|目标|目的|标准|基準|完了条件|检查清单|常见问题|故障排[除查]|失败处理|错误处理|异常处理|输出格式|备注|适用场景|最佳实践|参数说明|エラーハンドリング|ルール|チェックリスト|トラブルシューティング|규칙|원칙|주의사항|참고|개요)"
              + "|(?:如果|回滚|何时|禁止|示例|ロールバック).*",
          FLAGS);

  /** A title that starts like this is an order, whatever it ends in. */
  private static final Pattern ORDER =
      Pattern.compile(
          "(?:(?:write|update|check|verify|create|add|run|read|load|gather|collect|generate|prepare|install|define|apply|draft"
              + "|parse|validate|confirm|publish|identify|set|fix|clean|find|understand|analy[sz]e)\\h|编写|更新|检查(?!清单)|创建|生成|读取|确认|添加).*",
          FLAGS);

  private static final Pattern STEPS =
      Pattern.compile(
          "(?:^|.*\\b)(?:steps|stages|phases|procedure|process|instructions|workflow|flow|pipeline|outline|tasks?|schritte|ablauf"
              + "|[ée]tapes|pass?os|các bước)|шаги.*|.*(?:步骤|步驟|流程|任务|手順|ステップ|절차)",
          FLAGS);
  private static final Pattern ALL_STEPS =
      Pattern.compile(
          "(?:the )?(?:execution |workflow )?(?:steps|procedure|process|instructions|workflow|schritte|ablauf|[ée]tapes|pass?os)"
              + "|(?:执行|執行|操作|工作|実行|作業)?(?:步骤|步驟|流程|手順)",
          FLAGS);
  private static final Pattern CLOSING =
      Pattern.compile(
          "(?:verif|valid|final|post|clean|wrap|finish|complet|build|test|review|commit|push|merg|deploy|releas|report|notif|document).*"
              + "|.*(?:verification|validation|验证|驗證|验收|部署|发布|提交|清理|更新|検証|確認|검증|проверка)",
          FLAGS);
  private static final Pattern CONTENTS =
      Pattern.compile(
          "\\b(?:includ|contain)\\w*\\W*$|\\b(?:report|summary|sections|fields|priority|what happens|what (?:it|this) does)\\b"
              + "|包含|包括|章节|总结|报告|优先级",
          FLAGS);
  private static final Pattern ACTIONS =
      Pattern.compile("\\b(?:steps?|do|perform|execute)\\b|步骤|步驟|流程|执行", FLAGS);
  private static final Pattern MAY_BE_STEPS =
      Pattern.compile(".*(?:checklist|guidelines|usage|quick start|检查清单|用法)", FLAGS);
  private static final Pattern MANUAL =
      Pattern.compile(
          ".*(?:rules|guidelines|conventions|standards|reference|catalog|规则|规范|ルール)", FLAGS);

  private Titles() {}

  static Label label(String title) {
    String text = start(title);
    if (PHASE_LABEL.matcher(text).lookingAt()) {
      return Label.PHASE;
    }
    if (STEP_LABEL.matcher(text).lookingAt()) {
      return Label.STEP;
    }
    if (OTHER_LABEL.matcher(text).lookingAt() && !NOT_A_SEQUENCE.matcher(text).lookingAt()) {
      return Label.PHASE;
    }
    return NUMBER_LABEL.matcher(text).lookingAt() ? Label.NUMBER : Label.NONE;
  }

  /** Whether a line of text opens like "Step 2:", and not like a sentence about step 2. */
  static boolean opensWithLabel(String line) {
    return LINE_LABEL.matcher(line.replaceFirst("^[^\\p{L}\\p{N}]+", "")).lookingAt();
  }

  /** Principles, prerequisites, troubleshooting and the like, whose lists are not to be run. */
  static boolean isBackground(String title) {
    Label label = label(title);
    // Of "Tests and notes", the first half says what the section is.
    String words = words(title.replaceFirst("(?i)\\h(?:&|and)\\h.*", ""));
    return (label == Label.NONE || label == Label.NUMBER)
        && !ORDER.matcher(words).matches()
        && (BACKGROUND.matcher(words).matches() || NOT_A_SEQUENCE.matcher(words).lookingAt());
  }

  /** Background that, in a document with no other steps, is what there is to do. */
  static boolean mayHoldSteps(String title) {
    return MAY_BE_STEPS.matcher(words(title)).matches();
  }

  /** A title such as "Steps", which announces steps without naming a phase. */
  static boolean announcesSteps(String title) {
    String words = words(title);
    // A longer one is a sentence that happens to end so, as in "Stop and follow the process".
    return label(title) == Label.NONE
        && STEPS.matcher(words).matches()
        && words.split(" ", -1).length <= 4;
  }

  /** A title such as "Steps", and not "Build steps", which may be one part of several. */
  static boolean announcesAllSteps(String title) {
    return ALL_STEPS.matcher(words(title)).matches();
  }

  /** A title such as "Verification", which is still work where it follows the last step. */
  static boolean isClosingWork(String title) {
    return ORDER.matcher(words(title)).matches() || CLOSING.matcher(words(title)).matches();
  }

  /** A line such as "Write a report that includes:", whose list gives the parts of one thing. */
  static boolean introducesContents(String line) {
    return CONTENTS.matcher(line).find() && !ACTIONS.matcher(line).find();
  }

  /** The title of a document that is there to be looked things up in. */
  static boolean isManual(String title) {
    return MANUAL.matcher(words(title)).matches() && !ORDER.matcher(words(title)).matches();
  }

  private static String start(String title) {
    String circled = title.replaceFirst("[①-⑳]", "$0.");
    return Normalizer.normalize(circled, Normalizer.Form.NFKC)
        .replaceFirst("^[^\\p{L}\\p{N}]+", "")
        .replaceFirst("^ℹ|^i\\x{FE0F}\\h*", "");
  }

  /** The title without its number, its decoration and what it has in parentheses. */
  private static String words(String title) {
    return start(title)
        .replaceFirst("^(?:[\\d.-]+[.):、]?|" + CJK_NUMBER + "、)\\h*", "")
        .replaceAll("\\([^)]*\\)", "")
        .replaceAll("[^\\p{L}\\p{N}'-]+", " ")
        .strip();
  }
}
