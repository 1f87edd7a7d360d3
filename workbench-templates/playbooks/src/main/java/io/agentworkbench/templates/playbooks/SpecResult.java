package io.agentworkbench.templates.playbooks;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a run of {@link Spec} specified.
 *
 * @param features those that it worked on, in the order of the plan
 * @param written the documents that it wrote
 */
public record SpecResult(List<Feature> features, List<String> written) {
  /**
   * One feature.
   *
   * @param folder holds its three documents; pass it to {@link BuildRequest#of}
   * @param trace for each criterion of its requirements, such as "2.1", the tasks that take it on
   */
  public record Feature(String name, String folder, Map<String, List<String>> trace) {
    public Feature {
      trace = Collections.unmodifiableMap(new LinkedHashMap<>(trace));
    }
  }

  public SpecResult {
    features = List.copyOf(features);
    written = List.copyOf(written);
  }
}
