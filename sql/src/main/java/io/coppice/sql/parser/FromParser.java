package io.coppice.sql.parser;

import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.FromItem.*;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The items of a FROM clause and their joins.
record FromParser(Tokens in) {
    private static final Set<String> STARTS_JOIN =
            Set.of("join", "inner", "left", "right", "full", "cross", "natural");

    List<FromItem> after(String keyword) {
        return in.accept(keyword) ? in.list(this::item) : List.of();
    }

    FromItem item() {
        return in.nested(
                () -> {
                    FromItem left = primary();
                    while (in.peek().isOneOf(STARTS_JOIN)) {
                        left = join(left);
                    }
                    return left;
                });
    }

    /// A table's name without an alias.
    Table relation() {
        boolean only = in.accept("only");
        QualifiedName name =
                only && in.at("(") ? in.parenthesized(in::qualifiedName) : in.qualifiedName();
        if (!only) {
            in.accept("*");
        }
        return new Table(name, only, null);
    }

    private FromItem join(FromItem left) {
        if (in.accept("cross")) {
            in.expect("join");
            return new Join(Join.Kind.INNER, left, primary(), new Condition.Cross(), null);
        }
        boolean natural = in.accept("natural");
        Join.Kind kind =
                Objects.requireNonNullElse(in.acceptWords(Join.Kind.class), Join.Kind.INNER);
        if (kind != Join.Kind.INNER) {
            in.accept("outer");
        }
        in.expect("join");
        // In `a JOIN b JOIN c ON x ON y` the inner join is the right operand.
        return natural
                ? new Join(kind, left, primary(), new Condition.Natural(), null)
                : new Join(kind, left, item(), condition(), null);
    }

    private Condition condition() {
        if (in.accept("using")) {
            return new Condition.Using(
                    in.parenthesizedList(in::name), in.accept("as") ? in.identifier() : null);
        }
        in.expect("on");
        return new Condition.On(new ExpressionParser(in).expression());
    }

    private FromItem primary() {
        boolean lateral = in.accept("lateral");
        if (in.atParenthesizedQuery()) {
            return new Subquery(new QueryParser(in).parenthesizedQuery(), lateral, alias());
        }
        if (in.at("values", "(")) {
            return new Subquery(new QueryParser(in).values(), lateral, alias());
        }
        if (in.at("(") && !lateral) {
            return parenthesizedJoin();
        }
        if (in.accept("rows", "from")) {
            return functions(in.parenthesizedList(this::rowsFromCall));
        }
        if (in.at("json_table", "(")) {
            Spelling spelling = new Spelling();
            Query rows = in.spelled(spelling, new JsonTableParser(in)::table);
            Alias alias =
                    Objects.requireNonNullElse(
                            alias(), new Alias("json_table", List.of(), List.of()));
            return new Subquery(rows, true, alias, spelling.pieces());
        }
        if (atFunction()) {
            return functions(List.of(new PrimaryParser(in).primary()));
        }
        Table table = relation();
        if (lateral) {
            throw in.syntaxError();
        }
        Table named = new Table(table.name(), table.only(), alias());
        return in.accept("tablesample") ? sample(named) : named;
    }

    /// SYSTEM may take whole blocks, and taking rows one by one, as BERNOULLI does, is as good.
    private FromItem sample(Table table) {
        if (!in.acceptAny("bernoulli", "system")) {
            throw in.unsupported("this sampling method");
        }
        Supplier<Expression> argument =
                () -> in.parenthesized(new ExpressionParser(in)::expression);
        return new FromItem.Sample(
                table, argument.get(), in.accept("repeatable") ? argument.get() : null);
    }

    private boolean atFunction() {
        int ahead = 1;
        while (in.peek(ahead).is(".")) {
            ahead += 2;
        }
        return !in.at("only")
                && (in.peek(ahead).is("(")
                        || (in.peek().isLabel()
                                && !in.peek().isName()
                                && in.peek().text().startsWith("current_")));
    }

    private Expression rowsFromCall() {
        Expression call = new PrimaryParser(in).primary();
        if (in.at("as")) {
            throw in.unsupported("a column definition list inside ROWS FROM");
        }
        return call;
    }

    private FromItem functions(List<Expression> calls) {
        boolean ordinality = in.accept("with", "ordinality");
        if (calls.getFirst() instanceof Expression.Call call && in.at("as", "(")) {
            in.take();
            return new Functions(calls, ordinality, alias(call.name().name()));
        }
        return new Functions(calls, ordinality, alias());
    }

    private FromItem parenthesizedJoin() {
        in.expect("(");
        if (!(item() instanceof Join join)) {
            throw in.syntaxError();
        }
        in.expect(")");
        Alias alias = alias();
        return alias == null
                ? join
                : new Join(join.kind(), join.left(), join.right(), join.condition(), alias);
    }

    private @Nullable Alias alias() {
        if (!in.accept("as") && !in.peek().isName()) {
            return null;
        }
        return alias(in.identifier());
    }

    private Alias alias(String name) {
        List<TypeName> types = new ArrayList<>();
        Supplier<String> column =
                () -> {
                    String columnName = in.identifier();
                    if (!in.at(",") && !in.at(")")) {
                        types.add(new TypeParser(in).type());
                    }
                    return columnName;
                };
        return new Alias(name, in.at("(") ? in.parenthesizedList(column) : List.of(), types);
    }
}
