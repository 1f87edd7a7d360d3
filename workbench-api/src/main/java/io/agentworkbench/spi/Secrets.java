package io.agentworkbench.spi;

import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Values that must not be recorded. The engine masks them in what commands, checks and scripts
 * print, in the answers of agent programs, and in every call's activity and diagnostic output.
 * Immutable.
 *
 * <p>A value is a secret if its variable is named like one, such as {@code GITHUB_TOKEN} or {@code
 * DB_PASSWORD}, or if it is the password in a URL. In a {@code .env} file any value is, unless it
 * is plainly a setting: a few short words or numbers, a path, or a plain address. A value of fewer
 * than eight characters counts only under a secret's name, with at least six that are not just a
 * word or a number. So {@code true} and {@code 3000} are never masked. Nor is a secret that a
 * program has encoded.
 *
 * <p>The engine takes them from the environment, and from {@code .env} files down to three folders
 * deep.
 */
public final class Secrets {
  private static final int SHORTEST = 8;
  private static final int SHORTEST_ODD = 6;

  /** From this length on, even plain words may be a passphrase. */
  private static final int PHRASE = 16;

  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(KEY|TOKEN)S?(?-i:(?![A-Za-z])|(?=[A-Z][a-z]))|(^|_)(PASS|PAT|AUTH|AUTHORIZATION|DSN)(_|$)|_PWD$");

  /** Such a variable says where a secret is, or what it is called. */
  private static final Pattern LABEL_NAME =
      Pattern.compile(
          "(?i)(^|_)(FILE|PATH|DIR|SOCK|NAME|ENV|HOST|REGION|MODEL|BRANCH|VERSION|METHOD|TYPE|PROVIDER)$|^GIT_CONFIG_KEY_|(^|_)MAX_");

  private static final Pattern URL_LOGIN = Pattern.compile("://([^/:@\\s]*:([^/\\s]+))@");
  private static final Pattern PLAIN_ADDRESS =
      Pattern.compile("[a-z][a-z0-9+:]*://[\\w.:-]*(/[a-z_.-]{0,15}\\d?){0,8}");
  private static final Pattern PATH =
      Pattern.compile("(~|\\.{1,2})?(/[A-Za-z_.][a-z_.-]{0,30}\\d{0,4}){1,16}/?");
  private static final Pattern WORD = Pattern.compile("[A-Z]?[a-z]*|[A-Z]+|\\d+|v\\d+");
  private static final Pattern SEPARATOR = Pattern.compile("[-_.,:/* ]");

  /** The longest first, since one may hold another. */
  private final SortedMap<String, String> names =
      new TreeMap<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  private Secrets() {}

  /** The secrets among the variables of a process. */
  public static Secrets ofEnvironment(Map<String, String> variables) {
    return of(variables, false);
  }

  /** The secrets among the variables of a {@code .env} file. */
  public static Secrets ofEnvFile(Map<String, String> variables) {
    return of(variables, true);
  }

  /** These and those. */
  public Secrets and(Secrets others) {
    Secrets both = new Secrets();
    both.names.putAll(others.names);
    both.names.putAll(names);
    return both;
  }

  /** The text with the name of its variable, in brackets, in place of each secret. */
  public String mask(String text) {
    String masked = text;
    for (Map.Entry<String, String> secret : names.entrySet()) {
      masked = masked.replace(secret.getKey(), "[" + secret.getValue() + "]");
    }
    return masked;
  }

  /**
   * How much of a text that is still being written can be masked now. The rest may turn out to be
   * part of a secret.
   */
  public int settledLength(String text) {
    int settled = text.length();
    for (int before = -1; before != settled; ) {
      before = settled;
      for (String secret : names.keySet()) {
        for (int at = Math.max(0, settled - secret.length() + 1); at < settled; at++) {
          if (text.regionMatches(at, secret, 0, Math.min(secret.length(), text.length() - at))) {
            settled = at;
          }
        }
      }
    }
    return settled;
  }

  private static Secrets of(Map<String, String> variables, boolean inFile) {
    Secrets secrets = new Secrets();
    new TreeMap<>(variables).forEach((name, value) -> secrets.add(name, value.strip(), inFile));
    return secrets;
  }

  private void add(String name, String value, boolean inFile) {
    for (Matcher login = URL_LOGIN.matcher(value); login.find(); ) {
      String password = login.group(2);
      if (login.group(1).length() >= SHORTEST) {
        names.putIfAbsent(
            password.length() >= SHORTEST && !isSetting(password) ? password : login.group(1),
            name);
      }
    }
    boolean secret =
        SECRET_NAME.matcher(name).find()
            ? isPassword(name, value)
            : inFile && value.length() >= SHORTEST && !isSetting(value);
    if (secret && !LABEL_NAME.matcher(name).find()) {
      names.putIfAbsent(value, name);
      // Activity comes line by line, and a key in PEM form has many.
      value
          .lines()
          .map(String::strip)
          .filter(line -> line.length() >= PHRASE && !line.startsWith("-----"))
          .forEach(line -> names.putIfAbsent(line, name));
    }
  }

  /** {@code POSTGRES_PASSWORD=postgres} hides nothing, and masking it would garble much. */
  private static boolean isPassword(String name, String value) {
    return value.length() >= (isSetting(value) ? SHORTEST : SHORTEST_ODD)
        && !name.toLowerCase(Locale.ROOT).contains(value.toLowerCase(Locale.ROOT))
        && !PLAIN_ADDRESS.matcher(value).matches();
  }

  private static boolean isSetting(String value) {
    return PLAIN_ADDRESS.matcher(value).matches()
        || PATH.matcher(value).matches()
        || (value.length() < PHRASE
            && SEPARATOR.splitAsStream(value).allMatch(WORD.asMatchPredicate()));
  }
}
