package io.agentworkbench.templates.playbooks.internal.build;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.immutables.value.Value;

/**
 * Hides a generated class behind its interface. Put on the interface itself, the style would make
 * javac warn in every program that uses it without Immutables.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.CLASS)
@Value.Style(
    visibility = Value.Style.ImplementationVisibility.PACKAGE,
    overshadowImplementation = true,
    jdkOnly = true,
    allowedClasspathAnnotations = SuppressWarnings.class,
    defaults = @Value.Immutable(copy = false))
public @interface ResultStyle {}
