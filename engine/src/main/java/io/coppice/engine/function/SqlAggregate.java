package io.coppice.engine.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// Declares an aggregate, on a public static method that makes its [Accumulator]. The method may take a
/// [CallSite].
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(SqlAggregate.Overloads.class)
public @interface SqlAggregate {
    /// The signature, written as for [SqlFunction].
    String value();

    /// The type of the state of a [Accumulator.Mergeable], which can run in two stages. `anyrange` and
    /// `anymultirange` stand for the type of the result.
    String state() default "";

    /// Whether rows with a null argument are left out.
    boolean strict() default true;

    /// Whether the last argument is written in `WITHIN GROUP (ORDER BY ...)`. Rows arrive in that
    /// order, with one more argument: how many there are.
    boolean withinGroup() default false;

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface Overloads {
        SqlAggregate[] value();
    }
}
