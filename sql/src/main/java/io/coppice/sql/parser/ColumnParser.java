package io.coppice.sql.parser;

import io.coppice.sql.ast.ColumnSpec;
import io.coppice.sql.ast.ConstraintSpec;
import io.coppice.sql.ast.ConstraintSpec.*;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.TypeName;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Column definitions and constraints.
record ColumnParser(Tokens in) {
    private static final Set<String> TABLE_CONSTRAINTS =
            Set.of("constraint", "primary", "unique", "check", "foreign");
    private static final Set<String> COLUMN_CLAUSES =
            Set.of(
                    "constraint",
                    "primary",
                    "unique",
                    "check",
                    "references",
                    "not",
                    "null",
                    "default",
                    "generated",
                    "collate");

    /// Reads a column, and adds the constraints written on it to `constraints`.
    ColumnSpec column(List<ConstraintSpec> constraints) {
        Name name = in.name();
        TypeName type = new TypeParser(in).type();
        Boolean notNull = null;
        Sourced<Expression> defaultValue = null;
        ColumnSpec.IdentitySpec identity = null;
        ColumnSpec.GenerationSpec generation = null;
        String collation = null;
        while (in.peek().isOneOf(COLUMN_CLAUSES)) {
            String constraintName = constraintName();
            if (in.at("null") || in.at("not", "null")) {
                if (notNull != null && notNull != in.at("not")) {
                    throw in.error(
                            "conflicting NULL/NOT NULL declarations for column \"" + name + "\"");
                }
                notNull = in.accept("not");
                in.expect("null");
            } else if (in.at("default") || in.at("generated")) {
                if (defaultValue != null || identity != null || generation != null) {
                    throw in.error("multiple default values specified for column \"" + name + "\"");
                }
                defaultValue =
                        in.accept("default")
                                ? in.sourced(new ExpressionParser(in)::restricted)
                                : null;
                generation = defaultValue == null ? generation() : null;
                identity = defaultValue == null && generation == null ? identity() : null;
            } else if (in.accept("collate")) {
                collation = in.collation();
            } else {
                constraints.add(constraint(constraintName, name));
            }
        }
        return new ColumnSpec(
                name,
                type,
                Boolean.TRUE.equals(notNull),
                defaultValue,
                identity,
                generation,
                collation);
    }

    private ColumnSpec.@Nullable GenerationSpec generation() {
        if (!in.at("generated", "always", "as", "(")) {
            return null;
        }
        in.expect("generated", "always", "as");
        return new ColumnSpec.GenerationSpec(
                parenthesizedExpression(), in.accept("virtual") || !in.accept("stored"));
    }

    Sourced<Expression> parenthesizedExpression() {
        return in.parenthesized(() -> in.sourced(new ExpressionParser(in)::expression));
    }

    ColumnSpec.IdentitySpec identity() {
        in.expect("generated");
        boolean always = in.accept("always");
        if (!always) {
            in.expect("by", "default");
        }

        in.expect("as", "identity");
        return new ColumnSpec.IdentitySpec(
                always,
                in.at("(") ? in.parenthesized(new CreateParser(in)::sequenceOptions) : List.of());
    }

    boolean atTableConstraint() {
        return in.peek().isOneOf(TABLE_CONSTRAINTS)
                || in.at("exclude", "using")
                || in.at("exclude", "(");
    }

    ConstraintSpec tableConstraint() {
        return constraint(constraintName(), null);
    }

    private @Nullable String constraintName() {
        return in.accept("constraint") ? in.identifier() : null;
    }

    /// `column` is the column that the constraint is written on, if any.
    private ConstraintSpec constraint(@Nullable String name, @Nullable Name column) {
        in.refuse("exclude");
        ConstraintSpec constraint;
        if (in.accept("check")) {
            constraint = new Check(name, parenthesizedExpression());
        } else if (in.at("primary") || in.at("unique")) {
            constraint = key(name, column);
        } else {
            if (column == null) {
                in.expect("foreign", "key");
            }
            constraint = references(name, columns(column));
        }
        timing();
        return constraint;
    }

    private ConstraintSpec key(@Nullable String name, @Nullable Name column) {
        boolean primary = !in.accept("unique");
        if (primary) {
            in.expect("primary", "key");
        }
        boolean nullsNotDistinct = new CreateParser(in).nullsNotDistinct();
        in.refuse("using", "index");
        List<Name> columns = columns(column);
        in.refuse("include");
        in.refuse("using", "index");
        return new Key(name, primary, columns, nullsNotDistinct);
    }

    private List<Name> columns(@Nullable Name column) {
        return column == null ? in.parenthesizedList(in::name) : List.of(column);
    }

    private ConstraintSpec references(@Nullable String name, List<Name> columns) {
        in.expect("references");
        QualifiedName table = in.qualifiedName();
        List<Name> referenced = in.optionalNames();
        in.refuse("match", "partial");
        boolean matchFull = !in.accept("match", "simple") && in.accept("match", "full");
        Action onDelete = null;
        Action onUpdate = null;
        while (in.accept("on")) {
            if (onDelete == null && in.accept("delete")) {
                onDelete = in.expectWords(Action.class);
            } else if (onUpdate == null && in.accept("update")) {
                onUpdate = in.expectWords(Action.class);
            } else {
                throw in.syntaxError();
            }
            if (in.at("(")) {
                throw in.unsupported("a referential action on some columns");
            }
        }
        return new References(
                name,
                columns,
                table,
                referenced,
                matchFull,
                Objects.requireNonNullElse(onDelete, Action.NO_ACTION),
                Objects.requireNonNullElse(onUpdate, Action.NO_ACTION));
    }

    /// Constraints are always enforced, and at once; only the clauses that say so are accepted.
    private void timing() {
        do {
            in.refuse("deferrable");
            in.refuse("initially", "deferred");
            in.refuse("not", "enforced");
            in.refuse("no", "inherit");
        } while (in.accept("not", "deferrable")
                || in.accept("initially", "immediate")
                || in.accept("enforced"));
    }
}
