package io.agentworkbench.templates.skills;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The places where skills and roles are looked for. Where two have the same name, the place that
 * was added first wins. Nothing outside these places is read.
 *
 * <pre>{@code
 * SearchPath places = SearchPath.empty().withProject(repo).withHome(home);
 * Skills skills = Skills.load(places);
 * }</pre>
 */
public final class SearchPath {
  /** A folder to search, with what is put before the names found there. */
  record Place(Path folder, String prefix) {}

  private static final List<String> IN_PROJECT =
      List.of(".agents", ".agent", ".claude", ".codex", ".pi");
  private static final List<String> IN_HOME = List.of(".agents", ".claude", ".codex", ".pi/agent");

  private final List<Place> places;

  private SearchPath(List<Place> places) {
    this.places = places;
  }

  /** No places. */
  public static SearchPath empty() {
    return new SearchPath(List.of());
  }

  /**
   * Adds a project's {@code .agents}, {@code .agent}, {@code .claude}, {@code .codex} and {@code
   * .pi}.
   */
  public SearchPath withProject(Path root) {
    return with(IN_PROJECT.stream().map(name -> new Place(root.resolve(name), "")));
  }

  /**
   * Adds a home's {@code .agents}, {@code .claude}, {@code .codex} and {@code .pi/agent}, and the
   * plugins that Claude Code has installed there for all projects.
   */
  public SearchPath withHome(Path home) {
    return with(IN_HOME.stream().map(name -> new Place(home.resolve(name), "")))
        .with(installedPlugins(home.resolve(".claude/plugins/installed_plugins.json")).stream());
  }

  /** Adds a folder that holds {@code skills/} and {@code agents/}. */
  public SearchPath withFolder(Path folder) {
    return with(Stream.of(new Place(folder, "")));
  }

  /** Like {@link #withFolder}, for a plugin. What it holds is named {@code plugin:name}. */
  public SearchPath withPlugin(String name, Path folder) {
    return with(Stream.of(new Place(folder, name + ":")));
  }

  /** The folders of the plugins among the places, by name, in order. */
  public Map<String, Path> plugins() {
    Map<String, Path> plugins = new LinkedHashMap<>();
    places.stream()
        .filter(place -> !place.prefix().isEmpty())
        .forEach(
            place -> plugins.putIfAbsent(place.prefix().replaceFirst(":$", ""), place.folder()));
    return Collections.unmodifiableMap(plugins);
  }

  private SearchPath with(Stream<Place> more) {
    return new SearchPath(Stream.concat(places.stream(), more).distinct().toList());
  }

  /** The folders of this name that exist in the places. */
  List<Place> folders(String name) {
    return places.stream()
        .map(place -> new Place(place.folder().resolve(name), place.prefix()))
        .filter(place -> Files.isDirectory(place.folder()))
        .toList();
  }

  private static List<Place> installedPlugins(Path index) {
    List<Place> plugins = new ArrayList<>();
    try {
      for (var plugin : Json.MAPPER.readTree(index.toFile()).path("plugins").properties()) {
        String prefix = plugin.getKey().replaceFirst("@.*", "") + ":";
        for (JsonNode install : plugin.getValue().findParents("installPath")) {
          if (install.path("scope").asText("user").equals("user")) {
            plugins.add(
                new Place(index.resolveSibling(install.path("installPath").asText()), prefix));
          }
        }
      }
    } catch (IOException | InvalidPathException e) {
      // The index is another program's, and often absent. A skill it hides is reported as missing.
      return List.of();
    }
    return plugins;
  }
}
