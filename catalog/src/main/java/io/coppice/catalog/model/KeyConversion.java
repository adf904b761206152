package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// How the column of a foreign key is compared with a referenced column of another type. As in PostgreSQL,
/// the referring value is converted to the referenced type.
public final class KeyConversion {
    private static final List<Set<TypeKind>> FAMILIES =
            List.of(
                    EnumSet.of(TypeKind.INT2, TypeKind.INT4, TypeKind.INT8),
                    EnumSet.of(TypeKind.TEXT, TypeKind.VARCHAR),
                    EnumSet.of(TypeKind.FLOAT4, TypeKind.FLOAT8));

    private KeyConversion() {}

    /// Whether values of the two types can be compared, hashed and indexed as they are.
    public static boolean isNeedless(SqlType one, SqlType other) {
        return one.base().oid() == other.base().oid()
                || Lists.any(
                        FAMILIES,
                        family -> family.contains(one.kind()) && family.contains(other.kind()));
    }

    public static boolean exists(SqlType referring, SqlType referenced) {
        return isNeedless(referring, referenced)
                || narrowsToDate(referring, referenced)
                || (referring.element() == null && implicitCast(referring, referenced).isPresent());
    }

    /// Only a moment at midnight equals a date.
    public static boolean narrowsToDate(SqlType referring, SqlType referenced) {
        return referring.kind() == TypeKind.TIMESTAMP && referenced.kind() == TypeKind.DATE;
    }

    /// The type that a referring value is converted to.
    public static SqlType targetFor(SqlType referenced) {
        return referenced.kind() == TypeKind.VARCHAR
                ? SqlType.TEXT
                : referenced.base().withoutModifier();
    }

    /// The referenced value that equals `value`, or null if there can be none.
    public static Expr of(Expr value, SqlType referenced) {
        if (isNeedless(value.type(), referenced)) {
            return value;
        }
        Expr converted = cast(value, targetFor(referenced));
        if (!narrowsToDate(value.type(), referenced)) {
            return converted;
        }
        Expr exact = new Expr.Compare(Comparison.EQUAL, cast(converted, SqlType.TIMESTAMP), value);
        return new Expr.Case(
                List.of(new Expr.When(exact, converted)),
                new Expr.Constant(SqlType.DATE, null),
                SqlType.DATE);
    }

    /// The value as an assignment would convert it.
    public static Expr cast(Expr value, SqlType type) {
        String function = Functions.cast(value.type(), type).orElseThrow().function().signature();
        return new Expr.Call(function, List.of(value), type);
    }

    private static Optional<Functions.Cast> implicitCast(SqlType referring, SqlType referenced) {
        return Functions.cast(referring, targetFor(referenced))
                .filter(cast -> cast.context() == CastContext.IMPLICIT);
    }
}
