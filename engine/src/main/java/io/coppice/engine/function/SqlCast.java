package io.coppice.engine.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// Declares a method as the casts from each type on the left to each other type on the right, as in
/// `int2, int4 -> numeric`. A type named alone on both sides casts to itself. The method follows the
/// rules of [SqlFunction], and applies the modifier of [CallSite#resultType].
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(SqlCast.Overloads.class)
public @interface SqlCast {
    String value();

    CastContext context() default CastContext.IMPLICIT;

    Volatility volatility() default Volatility.IMMUTABLE;

    boolean coordinatorOnly() default false;

    /// Whether a greater value never casts to a smaller one.
    boolean monotonic() default false;

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface Overloads {
        SqlCast[] value();
    }
}
