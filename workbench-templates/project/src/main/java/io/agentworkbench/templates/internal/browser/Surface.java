package io.agentworkbench.templates.internal.browser;

import java.io.IOException;

/**
 * Where a product shows itself. A target is a name that {@link #look} gave, or "x,y". The message
 * of an exception is written for an agent. Not thread-safe.
 */
public interface Surface extends AutoCloseable {
  /** Ends the line of a page's field that still holds what was typed into it. */
  String TYPED = " (as you typed it)";

  /**
   * What there is to see.
   *
   * @param text what the product itself shows
   * @param targets what can be clicked, and where
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Sight(String text, String targets, byte[] png) {}

  /** The keys that can be pressed. There is none that would leave the product. */
  enum Key {
    ENTER,
    TAB,
    ESCAPE,
    SPACE,
    BACKSPACE,
    DELETE,
    UP,
    DOWN,
    LEFT,
    RIGHT,
    HOME,
    END,
    PAGE_UP,
    PAGE_DOWN
  }

  /** An X display. */
  interface Display extends Surface {
    /** The value of {@code DISPLAY}. */
    String name();

    boolean hasWindow() throws IOException, InterruptedException;
  }

  /** Looks, once the product has come to rest or a few seconds have passed. */
  Sight look() throws IOException, InterruptedException;

  void click(String target) throws IOException, InterruptedException;

  /** Replaces what a field holds. */
  void type(String target, String text) throws IOException, InterruptedException;

  void press(Key key) throws IOException, InterruptedException;

  /** Opens a path of the server. */
  void go(String path) throws IOException;

  @Override
  void close();
}
