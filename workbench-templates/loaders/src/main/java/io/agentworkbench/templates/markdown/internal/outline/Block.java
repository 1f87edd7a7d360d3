package io.agentworkbench.templates.markdown.internal.outline;

/**
 * A top-level piece of a document. It reaches to where the next one starts, so that every line is
 * in exactly one.
 *
 * @param start its first line, from 0; a marker such as {@code // turbo} above it is included
 * @param line the line that its own text starts on
 * @param level a heading's, where lines that only act as headings lie below 6
 * @param title its first line, without marks
 */
record Block(Kind kind, int start, int line, int level, String title) {
  enum Kind {
    HEADING,

    /** An item of a numbered list. */
    ITEM,
    BULLET,
    CODE,
    PARAGRAPH,
    RULE,
    QUOTE
  }
}
