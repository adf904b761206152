package io.coppice.planner.definition;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.BaseType;
import io.coppice.catalog.model.Term;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.SortItem;
import io.coppice.sql.ast.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/// Writes calls into a definition, with their aggregate and window clauses.
record CallWriter(ExpressionWriter expressions) {
    private DefinitionBuilder out() {
        return expressions.out();
    }

    void call(Expression.Call call) {
        SqlType cast = out().trace.casts.get(call.name());
        if (cast != null) {
            expressions.explicitCast(call.arguments().getFirst(), cast);
            return;
        }
        name(call);
        Expression.Aggregation aggregation = call.aggregation();
        out().words(
                        "("
                                + (aggregation.star() ? "*" : "")
                                + (aggregation.distinct() ? "DISTINCT " : ""));
        for (int i = 0; i < call.arguments().size(); i++) {
            boolean variadic = call.variadic() && i == call.arguments().size() - 1;
            out().words((i == 0 ? "" : ", ") + (variadic ? "VARIADIC " : ""));
            argument(call, call.arguments().get(i));
        }
        if (!aggregation.orderBy().isEmpty()) {
            out().words(aggregation.withinGroup() ? ") WITHIN GROUP (ORDER BY " : " ORDER BY ");
            // Under DISTINCT a key must be bound just as the argument that it repeats.
            order(aggregation.orderBy(), key -> sortKey(call, key));
        }
        out().words(")");
        if (aggregation.filter() != null) {
            out().words(" FILTER (WHERE ");
            expressions.write(aggregation.filter());
            out().words(")");
        }
        if (call.over() != null) {
            out().words(" OVER ");
            window(call.over());
        }
    }

    /// A built-in function stays the one that is meant, whatever functions users make.
    private void name(Expression.Call call) {
        QualifiedName name = call.name();
        Long routine = out().trace.routines.get(name);
        if (routine != null) {
            out().routine(routine);
            return;
        }
        boolean extreme = Set.of("min", "max").contains(name.name());
        if (extreme
                && out().names
                                .context()
                                .catalog()
                                .find(
                                        out().trace
                                                .typeOf(call.arguments().getFirst())
                                                .base()
                                                .entry())
                                .orElse(null)
                        instanceof BaseType type) {
            out().add(new Term.ExtensionQualifier(type.extension()));
        } else if (name.schema() == null || name.schema().equals("pg_catalog")) {
            out().words("", "pg_catalog.");
        } else {
            out().name(name.schema());
            out().words(".");
        }
        out().name(name.name());
    }

    private void argument(Expression.Call call, Expression argument) {
        boolean extreme = Set.of("min", "max").contains(call.name().name());
        if (extreme
                && out().trace.typeOf(argument).kind() == TypeKind.VARCHAR
                && !call.aggregation().distinct()) {
            expressions.cast(argument, SqlType.TEXT);
        } else if (call.aggregation().distinct() && !call.aggregation().orderBy().isEmpty()) {
            expressions.write(argument);
        } else {
            expressions.converted(argument);
        }
    }

    private void sortKey(Expression.Call call, Expression key) {
        if (call.aggregation().withinGroup() && expressions.impliedCast(key) != null) {
            out().words("(");
            expressions.converted(key);
            out().words(")");
        } else {
            key(key);
        }
    }

    /// A key that is no plain column stands in parentheses.
    void key(Expression key) {
        boolean plain = key instanceof Expression.ColumnRef || key instanceof Expression.Literal;
        boolean call =
                key instanceof Expression.Call
                        || key instanceof Expression.Keyword
                        || (key instanceof Expression.Cast cast
                                && !(cast.operand() instanceof Expression.Literal));
        out().enclosed(call, !plain, false, () -> expressions.write(key));
    }

    void order(List<SortItem> items, Consumer<Expression> key) {
        out().list(
                        items,
                        ", ",
                        item -> {
                            key.accept(item.expression());
                            out().words(item.descending() ? " DESC" : "");
                            if (item.nullsFirst() != item.descending()) {
                                out().words(item.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
                            }
                        });
    }

    void window(WindowSpec window) {
        if (!window.copied()) {
            out().name(requireNonNull(window.base()));
            return;
        }
        List<Runnable> clauses = new ArrayList<>();
        String base = window.base();
        if (base != null) {
            clauses.add(() -> out().name(base));
        }
        if (!window.partitionBy().isEmpty()) {
            clauses.add(
                    () -> {
                        out().words("PARTITION BY ");
                        out().list(window.partitionBy(), ", ", this::key);
                    });
        }
        if (!window.orderBy().isEmpty()) {
            clauses.add(
                    () -> {
                        out().words("ORDER BY ");
                        order(window.orderBy(), this::key);
                    });
        }
        WindowSpec.Frame frame = window.frame();
        if (frame != null) {
            clauses.add(() -> frame(frame));
        }
        out().words("(");
        out().list(clauses, " ", Runnable::run);
        out().words(")");
    }

    private void frame(WindowSpec.Frame frame) {
        out().words(frame.unit() + (frame.between() ? " BETWEEN " : " "));
        bound(frame.start());
        if (frame.between()) {
            out().words(" AND ");
            bound(frame.end());
        }
        if (frame.exclusion() != WindowSpec.Exclusion.NO_OTHERS) {
            out().words(" EXCLUDE " + frame.exclusion().name().replace('_', ' '));
        }
    }

    private void bound(WindowSpec.Bound bound) {
        if (bound.offset() != null) {
            expressions.write(bound.offset());
            out().words(" ");
        }
        out().words(bound.kind().name().replace('_', ' '));
    }
}
