package io.agentworkbench.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class StoresTest {
  @Test
  void noPartOfAPasswordBeforeTheHostIsShown() {
    for (String password : List.of("c2Vj==", "a=b?c", "a?b=c", "a/b=c", "a@b=c", "12?ab", "1/a=")) {
      String url = "jdbc:postgresql://me:" + password + "@localhost:5432/db?ssl=true";
      assertThat(Stores.hasLogin(url)).as(url).isTrue();
      assertThat(Stores.shown(url)).isEqualTo("jdbc:postgresql://...");
    }
  }

  @Test
  void anAtSignInASettingIsNoLogin() {
    for (String hosts : List.of("localhost", "localhost:5432", "[::1]:5432", "a:1,b:2")) {
      String url = "jdbc:postgresql://" + hosts + "/db?user=me@work";
      assertThat(Stores.shown(url + "&password=a@b")).isEqualTo(url);
    }
  }

  @Test
  void whatIsMeantForADatabaseIsNotTakenForAFolder() {
    assertThat(
            List.of(
                "db1.local:5432/runs",
                " jdbc:postgresql://localhost/db",
                "me:secret@localhost/db",
                "user=me password=secret"))
        .allMatch(Stores::isUrl);
    assertThat(List.of("runs", "/srv/a:b", "./a:b", "../host=a")).noneMatch(Stores::isUrl);
  }
}
