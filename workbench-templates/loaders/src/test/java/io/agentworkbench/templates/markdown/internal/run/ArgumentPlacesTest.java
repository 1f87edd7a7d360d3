package io.agentworkbench.templates.markdown.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ArgumentPlacesTest {
  private static String fill(String text, String arguments, String... names) {
    return ArgumentPlaces.of(text, List.of(names)).fill(text, arguments).orElse(text);
  }

  @Test
  void placesCountFromZeroAndWordsAreQuotedAsInAShell() {
    assertThat(fill("$0|$1|$ARGUMENTS[2]|$3|$ARGUMENTS", "\"a b\" 'c d' it's"))
        .isEqualTo("a b|c d|it's|$3|\"a b\" 'c d' it's");
    assertThat(fill("$ARGUMENTS[0] $1", "a b")).isEqualTo("a b");
    assertThat(fill("$0 $1", "$1 b")).isEqualTo("$1 b");
  }

  @Test
  void aFileThatStartsAtOneIsReadSo() {
    assertThat(fill("Fix $1 as $2", "42 high")).isEqualTo("Fix 42 as high");
  }

  @Test
  void declaredNamesAreFilledAndOthersStay() {
    assertThat(fill("$issue on [$branch] in $HOME", "42", "issue", "branch"))
        .isEqualTo("42 on [] in $HOME");
  }

  @Test
  void oneBackslashKeepsADollar() {
    assertThat(fill("$0 \\$0 \\$ARGUMENTS \\\\$0 \\$HOME $1.50", "a b"))
        .isEqualTo("a $0 $ARGUMENTS \\\\a \\$HOME $1.50");
  }

  @Test
  void digitsInCodeAreNeitherFilledNorCounted() {
    String code = " `awk '{print $0}'` ``a ` \\$1``\n\n    echo $0 $1\n\n```sh\necho $0 $2\n```\n";
    assertThat(fill("Fix $1." + code + "`gh view $ARGUMENTS`", "42 high"))
        .isEqualTo("Fix 42." + code + "`gh view 42 high`");
  }
}
