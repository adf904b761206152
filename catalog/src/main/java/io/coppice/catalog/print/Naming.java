package io.coppice.catalog.print;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.Operator;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;

/// How one reader spells what a definition refers to.
public interface Naming {
    Catalog catalog();

    /// Whether the bare name of a relation finds it.
    boolean isVisible(long oid);

    /// Whether the bare name of a user's type finds it.
    default boolean isTypeVisible(long oid) {
        return false;
    }

    default boolean isOnPath(Schema schema) {
        return false;
    }

    /// The text of a constant that is not null.
    String textOf(Expr.Constant constant);

    /// Names that mean the same in every session: with their schemas, times in UTC, and `regclass` as a number.
    static Naming exact(Catalog catalog) {
        return new Naming() {
            @Override
            public Catalog catalog() {
                return catalog;
            }

            @Override
            public boolean isVisible(long oid) {
                return false;
            }

            @Override
            public String textOf(Expr.Constant constant) {
                return constant.type().toText(requireNonNull(constant.value()), TextContext.UTC);
            }
        };
    }

    default String relation(long oid) {
        Relation relation = catalog().findRelation(oid).orElseThrow();
        return isVisible(oid) ? Keywords.quoteIfNeeded(relation.name()) : qualified(relation);
    }

    default String routine(Routine routine) {
        boolean bare = routine.oid() < Entry.FIRST_USER_OID || isVisible(routine.oid());
        return (bare ? "" : Keywords.quoteIfNeeded(catalog().schema(routine.schema()).name()) + ".")
                + Keywords.quoteIfNeeded(routine.name());
    }

    default String operator(Operator operator) {
        return (isVisible(operator.oid())
                        ? ""
                        : Keywords.quoteIfNeeded(catalog().schema(operator.schema()).name()) + ".")
                + operator.name();
    }

    default String qualified(Relation relation) {
        return Keywords.quoteIfNeeded(catalog().schemaOf(relation).name())
                + "."
                + Keywords.quoteIfNeeded(relation.name());
    }

    /// As `format_type` writes it.
    default String type(SqlType type) {
        SqlType named = type.userType();
        if (named == null) {
            return type.toString();
        }
        String schema =
                catalog().find(named.entry()).orElse(null) instanceof NamedType user
                                && !isTypeVisible(user.oid())
                        ? Keywords.quoteIfNeeded(catalog().schema(user.schema()).name()) + "."
                        : "";
        return schema
                + Keywords.quoteIfNeeded(named.internalName())
                + (type.isUserDefined() ? "" : "[]");
    }
}
