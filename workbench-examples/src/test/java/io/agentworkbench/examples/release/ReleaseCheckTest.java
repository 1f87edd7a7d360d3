package io.agentworkbench.examples.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The check that guards the documented API, on a small library in two versions. */
class ReleaseCheckTest {
  private static final String MANUAL =
      "Call `Shop.order` or `Shop.close`, and implement `Shop.Till`. Shop.audit is only prose.";
  private static final String RELEASED =
      """
      public class Shop {
        public static class Receipt<T> {}
        public static class Ledger {}
        public interface Till { int ring(String item); }
        public <T> Receipt<T> order(java.util.List<? extends T> items) { return null; }
        public static void close() {}
        public Ledger audit() { return null; }
      }""";

  @TempDir Path folder;

  @Test
  void whatNoProgramOfTheManualNoticesMayChange() throws Exception {
    assertThat(
            breaks(
                RELEASED
                    .replaceAll(".*Ledger.*", "")
                    .replace("util.List", "util.Collection")
                    .replace("item);", "item); default void open() {}")))
        .isEmpty();
  }

  @Test
  void aDocumentedUseThatNoLongerCompilesIsABreak() throws Exception {
    assertThat(
            breaks(
                RELEASED
                    .replace("close() {}", "close() throws Exception {}")
                    .replace("? extends T", "T")
                    .replace("item);", "item); void open();")))
        .containsOnlyKeys("Shop.close", "Shop.order", "implements Shop.Till");
  }

  @Test
  void aTypeThatADocumentedMethodReturnsIsDocumented() throws Exception {
    assertThat(breaks(RELEASED.replace("Receipt", "Bill"))).containsOnlyKeys("Shop.Receipt");
  }

  @Test
  void theChangelogAcceptsTheBreaksThatItNamesAndNoOthers() {
    Map<String, String> breaks = Map.of("Shop.close", "it is gone", "docs/shop.md:7", "it fails");
    String changelog =
        """
        ## Unreleased

        ### Upgrading

        - `Shop.close` is mentioned here. %s

        ## 1.0 (2026-01-01)

        ### Upgrading

        - That was before. Breaks `Shop.close`.
        """;

    assertThat(
            ReleaseCheck.problems(
                breaks, changelog.formatted("Breaks `Shop.close` and\n  `docs/shop.md:7`."), "1.0"))
        .isEmpty();
    assertThat(
            ReleaseCheck.problems(breaks, changelog.formatted("Breaks `docs/shop.md:7`."), "1.0"))
        .singleElement()
        .asString()
        .contains("it is gone", "Breaks `Shop.close`");
    assertThat(ReleaseCheck.problems(Map.of(), changelog.formatted("Breaks `Shop`."), "1.0"))
        .singleElement()
        .asString()
        .contains("`Shop` breaks, but it does not");
  }

  private Map<String, String> breaks(String today) throws Exception {
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {compile("released", RELEASED).toUri().toURL()})) {
      Class<?> shop = loader.loadClass("shop.Shop");
      DocumentedApi api = new DocumentedApi(MANUAL, Set.of(shop.getNestMembers()), type -> true);
      return new ApiProbes(api).breaks(List.of(compile("today", today)), folder.resolve("probes"));
    }
  }

  private Path compile(String version, String source) throws IOException {
    Path file = Files.writeString(folder.resolve("Shop.java"), "package shop;\n" + source);
    assertThat(Javac.compile(file, List.of(folder), List.of(), folder.resolve(version))).isEmpty();
    return folder.resolve(version);
  }
}
