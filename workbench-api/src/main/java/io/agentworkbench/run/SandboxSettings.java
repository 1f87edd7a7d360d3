package io.agentworkbench.run;

import io.agentworkbench.internal.json.ValueStyle;
import java.util.List;
import org.immutables.value.Value;

/**
 * How agent programs, commands and checks are confined. A path is absolute, or starts with {@code
 * ~/}, or is relative to the folder that a call works in.
 *
 * <p>Missing caches and a program's main settings files are first made, empty. A folder in {@code
 * /tmp}, or an ignored one of the user's tree, stays readable if it holds the program or is on its
 * {@code PATH}. At the path of the user's tree, a confined process finds links into the checkout.
 *
 * <p>Make one with its builder. Only Workbench implements this interface.
 */
@Value.Immutable
@ValueStyle
public interface SandboxSettings {
  /** Starts from the defaults. */
  static Builder builder() {
    return new Builder();
  }

  /** When the sandbox is used. */
  enum Mode {
    /** In isolated runs, if it works on this machine. */
    AUTO,
    /** In every run. A process that cannot be confined is not started. */
    REQUIRED,
    /** Never. */
    OFF
  }

  /**
   * Who may use the network. Unless the mode is off, a process that cannot be kept from it is not
   * started.
   */
  enum Network {
    /** Every process. */
    OPEN,
    /** Agent programs, which need their models, with what they start; but no command or check. */
    AGENTS,
    /** No process. */
    CLOSED
  }

  /** {@code AUTO} by default. */
  @Value.Default
  default Mode mode() {
    return Mode.AUTO;
  }

  /** Further files and folders that may be written, even those that are hidden by default. */
  List<String> writable();

  /** Further files and folders that can be neither read nor written. */
  List<String> hidden();

  /** {@code OPEN} by default. */
  @Value.Default
  default Network network() {
    return Network.OPEN;
  }

  /** Builds settings. It has a setter named after each accessor. */
  final class Builder extends ImmutableSandboxSettings.Builder {
    Builder() {}
  }
}
