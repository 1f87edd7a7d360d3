package io.agentworkbench.templates.develop;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.WorkbenchException;

/**
 * One state of a page, and the image that it should look like.
 *
 * <p>The reference may be an HTML page. It is captured as it was before the task, 800 pixels high
 * and by default 1280 wide, with the same {@code scrollY} and without the {@code setup}.
 *
 * <p>In a request's JSON a screen has a {@code reference} and a {@code target}, and may have a
 * {@code name}, {@code width}, {@code scrollY} and {@code setup}. The implementer gets the screen
 * with the largest difference first. One that cannot be captured or shown is {@code NOT VERIFIED},
 * and the functional and code results are reported beside it.
 */
public record Screen(
    @JsonPropertyDescription("The state, such as 'empty cart'.")
        @JsonProperty(defaultValue = "default")
        String name,
    @JsonPropertyDescription("The path of the reference (PNG, JPEG or HTML) in the repository.")
        String reference,
    @JsonPropertyDescription(
            "The page: the path of an HTML file in the repository, or the URL of a server on localhost.")
        String target,
    @JsonPropertyDescription(
            "The viewport's width in CSS pixels, or 0 for the width of the reference image.")
        @JsonProperty(defaultValue = "0")
        int width,
    @JsonPropertyDescription("How far the page is scrolled down, in CSS pixels.")
        @JsonProperty(defaultValue = "0")
        int scrollY,
    @JsonPropertyDescription("JavaScript that brings the loaded page into this state; else empty.")
        @JsonProperty(defaultValue = "\"\"")
        String setup) {

  // A person who writes the JSON by hand gives only the two paths.
  public Screen {
    if (reference == null || target == null) {
      throw new WorkbenchException("A screen needs a 'reference' image and a 'target' page.");
    }
    name = name == null ? "default" : name;
    setup = setup == null ? "" : setup;
  }

  /** The top of a page as it loads, in a viewport of the reference's size. */
  public static Screen of(String reference, String target) {
    return new Screen("default", reference, target, 0, 0, "");
  }
}
