package io.agentworkbench.templates.develop.internal.documents;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The named values of a template. */
public final class View {
  private final Map<String, Object> values = new LinkedHashMap<>();

  View() {}

  View put(String name, Object value) {
    values.put(name, value);
    return this;
  }

  @JsonValue
  public Map<String, Object> values() {
    return Collections.unmodifiableMap(values);
  }
}
