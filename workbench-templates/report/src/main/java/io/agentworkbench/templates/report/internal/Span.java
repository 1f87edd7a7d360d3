package io.agentworkbench.templates.report.internal;

/**
 * A stretch of a run's working time, in milliseconds. The sequence numbers of its two events order
 * what the clock cannot tell apart.
 */
final class Span {
  final long start;
  final long first;
  long end;
  long last = Long.MAX_VALUE;
  boolean critical;

  Span(long start, long first) {
    this.start = start;
    this.first = first;
    end = start;
  }

  boolean open() {
    return last == Long.MAX_VALUE;
  }

  void close(long time, long sequence) {
    end = time;
    last = sequence;
  }

  long length() {
    return end - start;
  }
}
