package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Expression.*;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.SortItem;
import io.coppice.sql.ast.WindowSpec;
import io.coppice.sql.ast.WindowSpec.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Function calls with their aggregate and window clauses.
record CallParser(Tokens in) {
    private static final Set<String> WINDOW_CLAUSES =
            Set.of("partition", "rows", "range", "groups");

    private record Arguments(
            List<Expression> values,
            boolean star,
            boolean distinct,
            boolean variadic,
            List<SortItem> orderBy) {}

    Expression call(QualifiedName name) {
        Arguments arguments = in.parenthesized(this::arguments);
        List<SortItem> orderBy = arguments.orderBy();
        boolean withinGroup = in.at("within", "group");
        if (withinGroup) {
            if (!orderBy.isEmpty() || arguments.distinct()) {
                throw in.error(
                        "cannot use "
                                + (orderBy.isEmpty() ? "DISTINCT" : "multiple ORDER BY clauses")
                                + " with WITHIN GROUP");
            }
            in.expect("within", "group");
            orderBy = in.parenthesized(expressions()::optionalOrderBy);
        }

        Aggregation aggregation =
                new Aggregation(
                        arguments.star(), arguments.distinct(), orderBy, withinGroup, filter());
        return new Call(
                name,
                arguments.values(),
                arguments.variadic(),
                aggregation,
                in.accept("over") ? over() : null);
    }

    /// Reads the clauses after arguments that had a syntax of their own.
    Expression aggregate(QualifiedName name, List<Expression> arguments, List<SortItem> orderBy) {
        return new Call(
                name,
                arguments,
                false,
                new Aggregation(false, false, orderBy, false, filter()),
                in.accept("over") ? over() : null);
    }

    private @Nullable Expression filter() {
        if (!in.accept("filter", "(")) {
            return null;
        }
        in.expect("where");
        Expression condition = expressions().expression();
        in.expect(")");
        return condition;
    }

    private Arguments arguments() {
        if (in.at(")") || in.at("*", ")")) {
            return new Arguments(List.of(), in.accept("*"), false, false, List.of());
        }
        boolean distinct = !in.accept("all") && in.accept("distinct");
        List<Expression> values = new ArrayList<>();
        boolean variadic;
        do {
            variadic = in.accept("variadic");
            values.add(argument());
        } while (!variadic && in.accept(","));
        return new Arguments(values, false, distinct, variadic, expressions().optionalOrderBy());
    }

    private Expression argument() {
        if (!in.peek(1).is("=>")) {
            return expressions().expression();
        }
        int position = in.position();
        String name = in.label();
        in.take();
        return new NamedArgument(name, expressions().expression(), position);
    }

    private WindowSpec over() {
        if (in.at("(")) {
            return window();
        }
        Name name = in.name();
        return new WindowSpec(name.text(), false, List.of(), List.of(), null, name.position());
    }

    WindowSpec window() {
        int position = in.position();
        return in.parenthesized(
                () -> {
                    String base =
                            in.peek().isName() && !in.peek().isOneOf(WINDOW_CLAUSES)
                                    ? in.identifier()
                                    : null;
                    List<Expression> partitionBy =
                            in.accept("partition", "by")
                                    ? in.targetList(expressions()::expression)
                                    : List.of();
                    List<SortItem> orderBy = expressions().optionalOrderBy();
                    return new WindowSpec(base, true, partitionBy, orderBy, frame(), position);
                });
    }

    private @Nullable Frame frame() {
        Unit unit = in.acceptWords(Unit.class);
        if (unit == null) {
            return null;
        }
        int position = in.position();
        boolean between = in.accept("between");
        Bound start = bound();
        Bound end = new Bound(BoundKind.CURRENT_ROW, null);
        if (between) {
            in.expect("and");
            end = bound();
        }
        String problem = frameProblem(start.kind(), end.kind());
        if (problem != null) {
            throw SqlError.of(SqlState.WINDOWING_ERROR, "%s", problem).at(position);
        }
        return new Frame(
                unit,
                between,
                start,
                end,
                in.accept("exclude") ? in.expectWords(Exclusion.class) : Exclusion.NO_OTHERS);
    }

    private static @Nullable String frameProblem(BoundKind start, BoundKind end) {
        if (start == BoundKind.UNBOUNDED_FOLLOWING) {
            return "frame start cannot be UNBOUNDED FOLLOWING";
        }
        if (end == BoundKind.UNBOUNDED_PRECEDING) {
            return "frame end cannot be UNBOUNDED PRECEDING";
        }
        if (start.compareTo(end) > 0) {
            return "frame starting from "
                    + (start == BoundKind.CURRENT_ROW ? "current" : "following")
                    + " row cannot have preceding rows";
        }
        return null;
    }

    private Bound bound() {
        if (in.at("unbounded") || in.at("current", "row")) {
            return new Bound(in.expectWords(BoundKind.class), null);
        }
        Expression offset = expressions().expression();
        if (in.accept("preceding")) {
            return new Bound(BoundKind.PRECEDING, offset);
        }
        in.expect("following");
        return new Bound(BoundKind.FOLLOWING, offset);
    }

    private ExpressionParser expressions() {
        return new ExpressionParser(in);
    }
}
