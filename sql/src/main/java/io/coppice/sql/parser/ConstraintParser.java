package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.ConstraintSpec;
import io.coppice.sql.ast.ConstraintSpec.*;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Sourced;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Keys, checks and foreign keys.
record ConstraintParser(Tokens in) {
    private static final Set<String> TABLE_CONSTRAINTS =
            Set.of("constraint", "primary", "unique", "check", "foreign", "not");

    /// What may follow a constraint.
    ///
    /// @param deferral null if nothing is said of it
    record Attributes(@Nullable Deferral deferral, boolean notValid, boolean enforced) {
        Deferral deferralOrDefault() {
            return Objects.requireNonNullElse(deferral, Deferral.NOT_DEFERRABLE);
        }
    }

    /// A constraint that has been read up to its attributes.
    private interface Unfinished extends Function<Attributes, ConstraintSpec> {}

    boolean atTableConstraint() {
        return in.peek().isOneOf(TABLE_CONSTRAINTS)
                || in.at("exclude", "using")
                || in.at("exclude", "(");
    }

    AlterAction.AddConstraint tableConstraint() {
        Unfinished constraint = constraint(constraintName(), null);
        Attributes attributes = attributes(true);
        return new AlterAction.AddConstraint(constraint.apply(attributes), attributes.notValid());
    }

    ConstraintSpec columnConstraint(@Nullable String name, Name column) {
        Unfinished constraint = constraint(name, column);
        return constraint.apply(attributes(false));
    }

    @Nullable String constraintName() {
        return in.accept("constraint") ? in.identifier() : null;
    }

    /// `column` is the column that the constraint is written on, if any.
    private Unfinished constraint(@Nullable String name, @Nullable Name column) {
        if (column == null && in.accept("exclude")) {
            return exclusion(name);
        }
        if (in.accept("check")) {
            return undeferrable(
                    new Check(name, new ColumnParser(in).parenthesizedExpression()),
                    "CHECK",
                    column != null);
        }
        if (column == null && in.accept("not", "null")) {
            return undeferrable(new NotNull(name, in.name()), "NOT NULL", false);
        }
        if (in.at("primary") || in.at("unique")) {
            return key(name, column);
        }
        if (column == null) {
            in.expect("foreign", "key");
        }
        return references(name, columns(column));
    }

    private Unfinished undeferrable(ConstraintSpec constraint, String kind, boolean onColumn) {
        return attributes -> {
            if (onColumn && attributes.deferral() != null) {
                throw in.error("misplaced DEFERRABLE clause");
            }
            if (attributes.deferralOrDefault() != Deferral.NOT_DEFERRABLE) {
                throw SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "%s constraints cannot be marked DEFERRABLE",
                        kind);
            }
            return constraint;
        };
    }

    private Unfinished key(@Nullable String name, @Nullable Name column) {
        boolean primary = !in.accept("unique");
        if (primary) {
            in.expect("primary", "key");
        }
        boolean nullsNotDistinct = !primary && new CreateParser(in).nullsNotDistinct();
        in.refuse("using", "index");
        List<Name> columns = columns(column);
        List<Name> include =
                column == null && in.accept("include") ? in.parenthesizedList(in::name) : List.of();
        List<Option> options = in.accept("with") ? in.options() : List.of();
        in.refuse("using", "index");
        return attributes ->
                new Key(
                        name,
                        primary,
                        columns,
                        nullsNotDistinct,
                        include,
                        options,
                        keyDeferral(attributes));
    }

    private Unfinished exclusion(@Nullable String name) {
        String method = in.accept("using") ? in.identifier() : "btree";
        List<String> operators = new ArrayList<>();
        List<Ddl.IndexElement> keys =
                in.parenthesizedList(
                        () -> {
                            Ddl.IndexElement key = new CreateParser(in).indexElement();
                            in.expect("with");
                            in.refuse("operator");
                            operators.add(in.expect(Token.Kind.OPERATOR).text());
                            return key;
                        });
        List<Name> include = in.accept("include") ? in.parenthesizedList(in::name) : List.of();
        List<Option> options = in.accept("with") ? in.options() : List.of();
        in.refuse("using", "index");
        Sourced<Expression> where =
                in.accept("where") ? new ColumnParser(in).parenthesizedExpression() : null;
        return attributes ->
                new ConstraintSpec.Exclude(
                        name,
                        method,
                        keys,
                        operators,
                        include,
                        options,
                        where,
                        keyDeferral(attributes));
    }

    Deferral keyDeferral(Attributes attributes) {
        if (attributes.enforced()) {
            throw in.error("misplaced ENFORCED clause");
        }
        if (attributes.notValid()) {
            throw in.unsupported("a key that is NOT VALID");
        }
        return attributes.deferralOrDefault();
    }

    private List<Name> columns(@Nullable Name column) {
        return column == null ? in.parenthesizedList(in::name) : List.of(column);
    }

    private record Reaction(Action action, List<Name> columns) {
        static final Reaction NONE = new Reaction(Action.NO_ACTION, List.of());
    }

    private Unfinished references(@Nullable String name, List<Name> columns) {
        in.expect("references");
        QualifiedName table = in.qualifiedName();
        List<Name> referenced = in.optionalNames();
        in.refuse("match", "partial");
        boolean matchFull = !in.accept("match", "simple") && in.accept("match", "full");
        Reaction early = in.at("on", "update") ? reactionTo("update") : null;
        boolean namesDelete = in.at("on", "delete");
        Reaction onDelete = reactionTo("delete");
        boolean namesBoth = namesDelete && (early != null || in.at("on", "update"));
        Reaction onUpdate = early != null ? early : reactionTo("update");
        if (!namesBoth && in.accept("on")) {
            throw in.syntaxError();
        }
        if (!onUpdate.columns().isEmpty()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "a column list with %s is only supported for ON DELETE actions",
                    onUpdate.action().name().replace('_', ' '));
        }
        return attributes ->
                new References(
                        name,
                        columns,
                        table,
                        referenced,
                        matchFull,
                        onDelete.action(),
                        onUpdate.action(),
                        onDelete.columns(),
                        attributes.deferralOrDefault());
    }

    private Reaction reactionTo(String event) {
        if (!in.accept("on", event)) {
            return Reaction.NONE;
        }
        Action action = in.expectWords(Action.class);
        boolean resets = action == Action.SET_NULL || action == Action.SET_DEFAULT;
        return new Reaction(action, resets ? in.optionalNames() : List.of());
    }

    Attributes attributes(boolean mayBeNotValid) {
        Boolean deferrable = null;
        Boolean deferred = null;
        boolean notValid = false;
        boolean enforced = false;
        while (true) {
            in.refuse("not", "enforced");
            in.refuse("no", "inherit");
            if (in.at("deferrable") || in.at("not", "deferrable")) {
                deferrable = agreeing(deferrable, !in.accept("not"));
                in.expect("deferrable");
            } else if (in.accept("initially")) {
                deferred = agreeing(deferred, in.at("deferred"));
                in.expect(deferred ? "deferred" : "immediate");
            } else if (mayBeNotValid && in.accept("not", "valid")) {
                notValid = true;
            } else if (in.accept("enforced")) {
                enforced = true;
            } else {
                return new Attributes(deferral(deferrable, deferred), notValid, enforced);
            }
        }
    }

    private boolean agreeing(@Nullable Boolean earlier, boolean value) {
        if (earlier != null && earlier != value) {
            throw in.error("conflicting constraint properties");
        }
        return value;
    }

    private @Nullable Deferral deferral(@Nullable Boolean deferrable, @Nullable Boolean deferred) {
        if (Boolean.TRUE.equals(deferred)) {
            if (Boolean.FALSE.equals(deferrable)) {
                throw in.error("constraint declared INITIALLY DEFERRED must be DEFERRABLE");
            }
            return Deferral.INITIALLY_DEFERRED;
        }
        if (Boolean.TRUE.equals(deferrable)) {
            return Deferral.INITIALLY_IMMEDIATE;
        }
        return deferrable == null && deferred == null ? null : Deferral.NOT_DEFERRABLE;
    }
}
