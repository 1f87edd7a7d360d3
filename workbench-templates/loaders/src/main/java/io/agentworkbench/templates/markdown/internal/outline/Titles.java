package io.agentworkbench.templates.markdown.internal.outline;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a title says about its section. Only a known word makes steps, so a word or a language that
 * is missing here leaves a document whole.
 */
final class Titles {
  enum Kind {
    PHASE,
    STEP,
    NUMBER,
    NONE
  }

  /**
   * How a title is counted.
   *
   * @param number the first part of its number
   * @param text its number without a letter, which marks a variant as in "Step 2b"
   */
  record Label(Kind kind, int number, String text) {}

  private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS;
  private static final List<List<String>> NUMERALS =
      List.of(
          List.of("零 一 二 三 四 五 六 七 八 九 十 十一 十二".split(" ")),
          List.of("zero i ii iii iv v vi vii viii ix x".split(" ")),
          List.of("zero one two three four five six seven eight nine ten".split(" ")));
  private static final String DIGITS = "\\d{1,3}(?:[.-]\\d{1,3}){0,3}";
  private static final String NUMBER =
      "("
          + DIGITS
          + "|[零一二三四五六七八九十]{1,2}|(?:[ivx]{1,4}|one|two|three|four|five|six|seven|eight|nine|ten)\\b)";
  private static final String PHASE =
      "phase|stage|fase|faza|этап|фаза|giai đoạn|aşama|tahap|阶段|階段|フェーズ|段階|페이즈";
  private static final String STEP =
      "step|checkpoint|schritt|[ée]tape|etapa|pass?o|passaggio|stap|steg|trin|krok|шаг|крок|bước|adım"
          + "|langkah|步骤|步驟|ステップ|手順|단계|스텝";
  private static final Pattern WORDED =
      Pattern.compile(
          "(?:(%2$s)|%3$s)\\h*#?%1$s|第?\\h*%1$s\\h*(?:(阶段|階段|段階|フェーズ)|步|단계)"
              .formatted(NUMBER, PHASE, STEP),
          FLAGS);
  private static final Pattern NUMBERED =
      Pattern.compile(
          "(" + DIGITS + "|[一二三四五六七八九十]{1,2}(?=[、.)]))[a-z]?(?:[.):、\\]]|\\x{FE0F}?\\u20E3|\\h|$)");
  private static final String STEPS =
      "steps|procedure|schritte|[ée]tapes|pass?os|etapas|passaggi|passi|stappen|kroki|шаги|кроки|adımlar|các bước"
          + "|langkah(?:-langkah)?";
  private static final Pattern ONLY_STEPS =
      Pattern.compile(
          "(?:(?:the|execution|workflow) )?(?:"
              + STEPS
              + ")|(?:执行|執行|操作|実行|作業|실행 )?(?:步骤|步驟|手順|ステップ|절차|단계)",
          FLAGS);
  private static final Pattern SEQUENCE =
      Pattern.compile(
          "\\b(?:"
              + STEPS
              + "|step|phases?|stages|process|instructions|(?:work)?flow|outline|task|execution|behaviou?r|actions|what to do|do the following|as follows|in order|orde[mn]|ordre|ordine|reihenfolge|ablauf|vorgehen"
              + "|anweisungen|proc[eé]d\\w+|proces\\w+|instru[cç]\\w+|flu[jx]o|fases|paso a paso|passo a passo|порядок|процесс|quy trình)\\b"
              + "|步骤|步驟|流程|顺序|工作流|阶段|手順|ステップ|フロー|流れ|절차|단계|순서|워크플로",
          FLAGS);
  private static final Pattern CHOICE =
      Pattern.compile(
          "\\b(?:option(?:s|en)?|m[eé]th?od[eo]?[sn]?|alternati\\w+|approach(?:es)?|variante?[sn]?|scenarios?|ways|either|choose"
              + "|(?:pick|select) one|one of|recommended|op[cç](?:i[oó]n|iones|ão|ões)|opzion[ei]|recomendad[oa]|escolha|elige|formas|maneiras"
              + "|choisi\\w+|au choix|recommandée?|wähle\\w*|empfohlen|вариант\\w*|способ\\w*|выбер\\w+|cách|tùy chọn)\\b"
              + "|方案|方式|方法[\\h\\d一二三A-C]|任选|选项|選項|推荐|推奨|いずれか|どちらか|オプション|옵션|방법 ?\\d|중 하나|권장",
          FLAGS);
  private static final Pattern REFERENCE =
      Pattern.compile(
          "\\b(?:readme|overview|references?|rules|principles|guidelines|guardrails|conventions|standards|practices|tips|faq|examples?"
              + "|criteria|cheat ?sheet|troubleshooting|(?:common|known) (?:issues|errors|problems)|regeln|hinweise|fehlerbehebung"
              + "|reglas|regras|règles|problemas|dépannage|правила)\\W*$|^(?:troubleshoot|example|overview|(?:important )?notes?\\W*$|notas)"
              + "|(?:原则|原則|规则|規則|规范|注意事项|注意事項|示例|参考|概述|概览|概要|常见问题|故障排[除查]|ルール|トラブルシューティング|규칙|주의사항|개요)\\W*$",
          FLAGS);
  private static final Pattern CONTINGENT =
      Pattern.compile(
          "^(?:if |in case|on (?:failure|error)|when to|next steps|pre-?requisites|error handling|roll ?back|如果|回滚|ロールバック)",
          FLAGS);

  private Titles() {}

  static Label label(String title) {
    Matcher worded = WORDED.matcher(start(title));
    if (worded.lookingAt()) {
      return label(
          worded.group(1) != null || worded.group(4) != null ? Kind.PHASE : Kind.STEP,
          worded.group(worded.group(2) != null ? 2 : 3));
    }
    Matcher numbered = NUMBERED.matcher(start(title));
    return numbered.lookingAt() ? label(Kind.NUMBER, numbered.group(1)) : label(Kind.NONE, "");
  }

  private static Label label(Kind kind, String text) {
    String first = text.replaceFirst("[.-].*", "").toLowerCase(Locale.ROOT);
    return new Label(
        kind,
        first.matches("\\p{Nd}+")
            ? Integer.parseInt(first)
            : NUMERALS.stream().mapToInt(it -> it.indexOf(first)).max().orElseThrow(),
        text);
  }

  /** Whether a line of text opens like "Step 2:", and not like a sentence about step 2. */
  static boolean opensWithLabel(String line) {
    Matcher worded = WORDED.matcher(start(line));
    return worded.lookingAt()
        && start(line).substring(worded.end()).matches("[a-z]?\\h*(?:[:.—–、-].*|\\*\\*.*|)");
  }

  /** A title that is "Steps" and no more. */
  static boolean isSteps(String title) {
    return ONLY_STEPS.matcher(words(title)).matches();
  }

  /** Whether a text speaks of steps, a process or a workflow. */
  static boolean namesASequence(String text) {
    return SEQUENCE.matcher(text).find();
  }

  static boolean offersAChoice(String text) {
    return CHOICE.matcher(text).find();
  }

  /** The title of what is there to be looked up. */
  static boolean isReference(String title) {
    return REFERENCE.matcher(words(title)).find();
  }

  /** The same, or of what is done only in some cases. "Step 3: Write the examples" is neither. */
  static boolean isAside(String title) {
    return !WORDED.matcher(start(title)).lookingAt()
        && (isReference(title) || CONTINGENT.matcher(words(title)).find());
  }

  private static String start(String title) {
    return Normalizer.normalize(title.replaceFirst("[①-⑳]", "$0."), Normalizer.Form.NFKC)
        .replaceFirst("^[^\\p{L}\\p{N}]+", "");
  }

  /** The title without its number, its decoration and what it has in parentheses. */
  private static String words(String title) {
    return start(title)
        .replaceFirst("^[\\d.-]+", "")
        .replaceAll("\\([^)]*\\)", "")
        .replaceAll("[^\\p{L}\\p{N}'-]+", " ")
        .strip();
  }
}
