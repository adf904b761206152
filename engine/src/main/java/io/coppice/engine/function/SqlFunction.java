package io.coppice.engine.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// Declares a public static method as a function or operator.
///
///     substr(text, int4, int4) text
///     +(date, int4) date
///     concat(variadic any) text
///     make_interval(years int4 = 0, months int4 = 0) interval
///     string_to_array(text, text, text = null) text[]
///     jsonb_each(jsonb) setof (key text, value jsonb)
///
/// One that names `anyrange` or `anymultirange` is declared for each range type, with `anyelement` as its subtype.
///
/// The method takes and returns `boolean`, `long`, `double`, `Numeric`, `Bytes` or `String`, the class
/// of an object value, or `Object` for a polymorphic type. A variadic one takes a last `Object[]`, and
/// any may take a [CallSite] first. One that returns a set returns an `Iterator` of boxed values, or of
/// `Object[]` for several columns.
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(SqlFunction.Overloads.class)
public @interface SqlFunction {
    String value();

    /// Whether a null argument gives null without a call. If not, parameters are boxed.
    boolean strict() default true;

    Volatility volatility() default Volatility.IMMUTABLE;

    /// Whether it needs [CallSite#service], which datanodes do not have.
    boolean coordinatorOnly() default false;

    /// Whether only the binder may call it, as it trusts its arguments.
    boolean internal() default false;

    /// The argument that never lowers the result by growing while the others stay, or -1.
    int monotonicIn() default -1;

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface Overloads {
        SqlFunction[] value();
    }
}
