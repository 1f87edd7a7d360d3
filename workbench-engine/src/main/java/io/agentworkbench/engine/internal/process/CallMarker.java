package io.agentworkbench.engine.internal.process;

import com.google.common.base.Splitter;
import io.agentworkbench.spi.CallContext;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The environment variables by which a call's processes are known after they have lost their
 * parent.
 *
 * @param token stands for the call among all calls on this machine
 */
record CallMarker(String key, String token) {
  /**
   * The tokens of all calls that a process runs under. An engine inside a call overwrites {@link
   * CallContext#CALL_VARIABLE} but only adds to this, so the outer call still finds everything.
   */
  static final String LINEAGE_VARIABLE = "WORKBENCH_CALL_LINEAGE";

  private static final Pattern ANY =
      Pattern.compile("(?s)(" + CallContext.CALL_VARIABLE + "|" + LINEAGE_VARIABLE + ")=.+");

  void addTo(Map<String, String> environment) {
    String outer = System.getenv(LINEAGE_VARIABLE);
    environment.put(CallContext.CALL_VARIABLE, value());
    environment.put(LINEAGE_VARIABLE, outer == null ? token : outer + ":" + token);
  }

  /** Whether a process with this environment belongs to this call. */
  boolean marks(List<String> environment) {
    for (String entry : environment.reversed()) {
      if (entry.startsWith(LINEAGE_VARIABLE + "=")) {
        String tokens = entry.substring(LINEAGE_VARIABLE.length() + 1);
        return Splitter.on(':').splitToList(tokens).contains(token);
      }
    }
    return environment.contains(CallContext.CALL_VARIABLE + "=" + value());
  }

  /** Whether a process with this environment belongs to any call. */
  static boolean marksAny(List<String> environment) {
    return environment.stream().anyMatch(ANY.asMatchPredicate());
  }

  private String value() {
    return key.replace("\0", "\\0");
  }
}
