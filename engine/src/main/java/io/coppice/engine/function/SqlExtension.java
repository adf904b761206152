package io.coppice.engine.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// Gives a class's functions and operators to the extension of this name. No name finds them until that is
/// created, and their signatures start with it: `pg_trgm.%(text,text)`.
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface SqlExtension {
    String value();
}
