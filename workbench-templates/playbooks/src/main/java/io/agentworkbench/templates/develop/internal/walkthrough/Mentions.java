package io.agentworkbench.templates.develop.internal.walkthrough;

import io.agentworkbench.templates.develop.answers.Handoff;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files and functions that a handoff presents as the project's own. Whatever could be something
 * else, such as a library's, a command, or what the code does not do, is left to the reviewer.
 */
public record Mentions(List<File> files, List<Call> calls, List<Handoff.Symbol> symbols) {
  private static final String PLAIN_SOURCE = "java|kt|scala|py|ts|tsx|jsx|rs|rb|cpp|php|swift|vue";

  /** Without a folder or a line, "Node.js" and "self.c" look like these. */
  private static final String SOURCE = PLAIN_SOURCE + "|js|mjs|cjs|go|c|h|cc|hpp|cs|sh|sql|ex|dart";

  private static final Pattern ADDRESS = Pattern.compile("\\w{2,10}://\\S+|[-=]>");
  private static final Pattern SPAN = Pattern.compile("`[^`\\n]+`");
  private static final Pattern COMMAND = Pattern.compile("`(\\$ )?[a-z.][\\w./-]* [^(→>]*`");
  private static final Pattern SENTENCE_END = Pattern.compile("(?<=[.;!?])\\s+|[\\n。；]");

  /** What follows such a word need not exist. */
  private static final Pattern HEDGE =
      Pattern.compile(
          "(?is)(\\b(no|not|never|nothing|without|instead|rather|unlike|like|would|could|such as|e\\.g)\\b|n['’]t\\b|不|没|无需|而非|例如).*");

  /** A sentence with such a word is about another's code, or denies what stands before. */
  private static final Pattern FOREIGN =
      Pattern.compile(
          "(?i)\\b(librar(y|ies)|framework|dependency|built-?in|stdlib|JDK|SDK|upstream|generated|inherited|third-party)\\b|库|框架|ライブラリ|フレームワーク|ない|ません|せず");

  private static final Pattern PATH =
      Pattern.compile(
          "(?<![\\w./@~$*{}<>\\\\:+-])((?:[\\w.+-]{1,100}/){0,20}\\w[\\w.+-]{0,100}\\.[A-Za-z]\\w{0,9})(?![\\w/(*-]|\\.\\w)((?::|#L)\\d)?");

  /** Built, installed, outside, a host's, or a product that is named like a file. */
  private static final Pattern ELSEWHERE =
      Pattern.compile(
          "(?i)(\\.\\.|target|build|dist|out|obj|tmp|vendor|node_modules|\\.?venv|[\\w.-]+\\.(com|org|net|io|dev))/.*|(.*/)?(node|next|nuxt|vue|react|express|nest|three|d3|chart)\\.js");

  private static final Pattern CALL =
      Pattern.compile(
          "(?<![\\w$.#:\\p{IsLatin}\\p{IsCyrillic}\\p{IsGreek}])(?<!['’]s |['’]s `|[的の]|[的の][ `]|[的の] `)"
              + "(?:([A-Za-z_][\\w$]{0,100})(?:\\.|::|#))?([A-Za-z_][\\w$]{1,100})\\((\\))?");

  /** A language or its tools supply these. */
  private static final Pattern IMPLICIT =
      Pattern.compile(
          "toString|equals|hashCode|clone|copy|close|values|valueOf|builder|new|drop|default|__\\w+__");

  private static final Pattern CODE_LIKE = Pattern.compile("[a-z_]\\w*[A-Z_]\\w*");

  /**
   * A path as it was written.
   *
   * @param source false for one that a program might only make when it runs
   */
  public record File(String path, boolean source) {}

  /**
   * A function.
   *
   * @param owner the type or module before its name; else empty
   */
  public record Call(String owner, String name) {
    String text() {
      return (owner.isEmpty() ? "" : owner + ".") + name + "()";
    }
  }

  /** Trade-offs and where to extend are left out, since they speak of code that is not there. */
  public static Mentions in(Handoff handoff) {
    Handoff.Walkthrough walkthrough = handoff.walkthrough();
    return in(
        Stream.concat(
            Stream.of(
                walkthrough.callChain(), walkthrough.abstractions(), walkthrough.whereToDebug()),
            Stream.concat(handoff.requirements().stream(), handoff.confirmedDecisions().stream())
                .flatMap(trace -> Stream.of(trace.where(), trace.test()))),
        walkthrough.keySymbols());
  }

  static Mentions in(Stream<String> texts, List<Handoff.Symbol> symbols) {
    List<String> claims =
        texts
            .map(
                text ->
                    SPAN.matcher(text)
                        .replaceAll(span -> COMMAND.matcher(span.group()).matches() ? " " : "$0"))
            .map(text -> ADDRESS.matcher(text).replaceAll(" ").replace("e.g. ", "e.g "))
            .flatMap(SENTENCE_END::splitAsStream)
            .filter(sentence -> !FOREIGN.matcher(prose(sentence)).find())
            .map(Mentions::beforeAnyHedge)
            .toList();
    return new Mentions(
        matches(PATH, claims).flatMap(Mentions::file).distinct().toList(),
        matches(CALL, claims).flatMap(Mentions::call).distinct().toList(),
        symbols);
  }

  public boolean any() {
    return !files.isEmpty() || !calls.isEmpty() || !symbols.isEmpty();
  }

  private static String beforeAnyHedge(String sentence) {
    return HEDGE
        .matcher(prose(sentence))
        .results()
        .findFirst()
        .map(hedge -> sentence.substring(0, hedge.start()))
        .orElse(sentence);
  }

  /** The sentence with its paths blanked, since a folder may be called "library" or "no". */
  private static String prose(String sentence) {
    return PATH.matcher(sentence)
        .replaceAll(path -> path.group().equals("e.g") ? "$0" : "_".repeat(path.group().length()));
  }

  private static Stream<MatchResult> matches(Pattern pattern, List<String> texts) {
    return texts.stream().flatMap(text -> pattern.matcher(text).results());
  }

  private static Stream<File> file(MatchResult found) {
    // "A.java/B.java" is two files, and "src/.../A.java" leaves folders out.
    String path = found.group(1).replaceFirst("^(\\./|.*(\\.\\.\\.|\\.(" + SOURCE + "))/)", "");
    boolean line = found.group(2) != null;
    boolean folder = path.contains("/");
    boolean source =
        path.matches(".*\\.(" + (line || folder ? SOURCE : PLAIN_SOURCE) + ")") || (line && folder);
    return (source || folder) && !ELSEWHERE.matcher(path).matches()
        ? Stream.of(new File(path, source))
        : Stream.empty();
  }

  private static Stream<Call> call(MatchResult found) {
    String owner = found.group(1) == null ? "" : found.group(1);
    String name = found.group(2);
    boolean call = found.group(3) != null || CODE_LIKE.matcher(name).matches();
    boolean accessor = !owner.isEmpty() && name.matches("(get|set|is|with)[A-Z].*");
    return call && !accessor && !IMPLICIT.matcher(name).matches()
        ? Stream.of(new Call(owner, name))
        : Stream.empty();
  }
}
