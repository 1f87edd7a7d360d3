package io.agentworkbench;

/**
 * A choice by an enum or a sealed type. The first case that fits runs. A value that no case covers
 * is a definition error.
 *
 * <p>Only Workbench implements this interface.
 */
public interface BranchStep<K, T> extends Ref<T> {
  /** The case for one constant of an enum. */
  BranchStep<K, T> on(K constant, Body<T> body);

  /** The case for one subtype. Its body is given the value as that type. */
  <C extends K> BranchStep<K, T> on(Class<C> type, Stage<C, T> body);

  /** The case for all that the cases before it leave. */
  BranchStep<K, T> otherwise(Body<T> body);
}
