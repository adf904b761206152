package io.coppice.engine.stored;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// The names of a record that reaches a log, a checkpoint, a segment or a backup. They are the stored
/// format, so the record's Java names are free to change. `StoredNamesTest` pins them.
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Stored {
    /// What tells a member of a sealed interface from the others.
    String tag() default "";

    /// One name for each component, in their order, with blanks between.
    String fields() default "";
}
