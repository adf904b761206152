package io.coppice.sql.parser;

import io.coppice.engine.types.Keywords;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Piece;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Query.*;
import io.coppice.sql.ast.SelectItem;
import io.coppice.sql.ast.SortItem;
import io.coppice.sql.ast.With;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// SELECT, VALUES and TABLE, with set operations and the clauses around them.
record QueryParser(Tokens in) {
    private static final Set<String> ENDS_SELECT_LIST =
            Keywords.words(
                    "from where group having window union intersect except order limit offset fetch for into");

    Query query() {
        return in.piece(() -> queryAfter(with()), Piece.Rows::new);
    }

    Query parenthesizedQuery() {
        return in.parenthesized(this::query);
    }

    Query queryAfter(With with) {
        return in.nested(
                () -> {
                    Query body = unions();
                    List<SortItem> orderBy = expressions().optionalOrderBy();
                    List<Locking> locking = new ArrayList<>(lockingClauses());
                    Limit limit = limit();
                    locking.addAll(lockingClauses());
                    return attach(body, with, orderBy, limit, locking);
                });
    }

    /// Clauses after a parenthesized query belong to that query, as if the parentheses were not there.
    private Query attach(
            Query inner, With with, List<SortItem> orderBy, Limit limit, List<Locking> locking) {
        if (!with.items().isEmpty() && !inner.with().items().isEmpty()) {
            return new Query(with, new Nested(inner), orderBy, limit, locking);
        }
        Limit old = inner.limit();
        String repeated =
                !orderBy.isEmpty() && !inner.orderBy().isEmpty()
                        ? "ORDER BY"
                        : limit.count() != null && old.count() != null
                                ? "LIMIT"
                                : limit.offset() != null && old.offset() != null ? "OFFSET" : null;
        if (repeated != null) {
            throw in.error("multiple " + repeated + " clauses not allowed");
        }
        Limit merged =
                new Limit(
                        limit.count() != null ? limit.count() : old.count(),
                        limit.offset() != null ? limit.offset() : old.offset(),
                        limit.withTies() || old.withTies());
        List<SortItem> order = orderBy.isEmpty() ? inner.orderBy() : orderBy;
        if (merged.withTies() && order.isEmpty()) {
            throw in.error("WITH TIES cannot be specified without ORDER BY clause");
        }
        return new Query(
                with.items().isEmpty() ? inner.with() : with,
                inner.body(),
                order,
                merged,
                Stream.concat(inner.locking().stream(), locking.stream()).toList());
    }

    With with() {
        return in.accept("with")
                ? new With(in.accept("recursive"), in.list(this::withItem))
                : With.NONE;
    }

    private With.Item withItem() {
        Name name = in.name();
        List<String> columns = Name.texts(in.optionalNames());
        in.expect("as");
        With.Materialization materialization =
                in.accept("materialized")
                        ? With.Materialization.ALWAYS
                        : in.accept("not", "materialized")
                                ? With.Materialization.NEVER
                                : With.Materialization.DEFAULT;
        Plannable body = in.parenthesized(() -> in.nested(new DmlParser(in)::plannable));
        return new With.Item(
                name,
                columns,
                materialization,
                body,
                in.accept("search") ? search() : null,
                in.accept("cycle") ? cycle() : null);
    }

    private With.Search search() {
        boolean depthFirst = !in.accept("breadth");
        if (depthFirst) {
            in.expect("depth");
        }
        in.expect("first", "by");
        List<Name> columns = in.list(in::name);
        in.expect("set");
        return new With.Search(depthFirst, columns, in.identifier());
    }

    private With.Cycle cycle() {
        List<Name> columns = in.list(in::name);
        in.expect("set");
        String mark = in.identifier();
        Expression yes =
                new Expression.Literal(Expression.Literal.Kind.BOOLEAN, "true", in.position());
        Expression no =
                new Expression.Literal(Expression.Literal.Kind.BOOLEAN, "false", in.position());
        if (in.accept("to")) {
            yes = expressions().restricted();
            in.expect("default");
            no = expressions().restricted();
        }
        in.expect("using");
        return new With.Cycle(columns, mark, yes, no, in.identifier());
    }

    private Query unions() {
        Query left = intersections();
        while (in.at("union") || in.at("except")) {
            left =
                    Query.of(
                            new SetOperation(
                                    in.expectWords(SetOperation.Kind.class),
                                    keepsDuplicates(),
                                    left,
                                    intersections()));
        }
        return left;
    }

    private Query intersections() {
        Query left = term();
        while (in.accept("intersect")) {
            left =
                    Query.of(
                            new SetOperation(
                                    SetOperation.Kind.INTERSECT, keepsDuplicates(), left, term()));
        }
        return left;
    }

    private boolean keepsDuplicates() {
        return !in.accept("distinct") && in.accept("all");
    }

    private Query term() {
        if (in.at("(")) {
            return parenthesizedQuery();
        }
        if (in.at("values")) {
            return values();
        }
        if (in.accept("table")) {
            return selectFrom(new FromParser(in).relation(), List.of());
        }
        return Query.of(select());
    }

    /// `SELECT columns FROM table`, or all of its columns when none is named.
    static Query selectFrom(FromItem.Table table, List<Name> columns) {
        List<SelectItem> items =
                columns.isEmpty()
                        ? List.of(
                                new SelectItem(
                                        new Expression.Star(List.of(), table.name().position()),
                                        null))
                        : columns.stream().map(QueryParser::itemNaming).toList();
        return Query.of(
                new Select(
                        false,
                        List.of(),
                        items,
                        List.of(table),
                        null,
                        GroupBy.NONE,
                        null,
                        List.of()));
    }

    private static SelectItem itemNaming(Name column) {
        return new SelectItem(
                new Expression.ColumnRef(List.of(column.text()), column.position()), null);
    }

    Query values() {
        in.expect("values");
        List<List<Expression>> rows = new ArrayList<>();
        do {
            rows.add(in.parenthesized(expressions()::list));
        } while (in.peek(1).is("(") && in.accept(","));
        return Query.of(new Values(rows));
    }

    private Select select() {
        in.expect("select");
        boolean distinct = !in.accept("all") && in.accept("distinct");
        List<Expression> distinctOn =
                distinct && in.accept("on")
                        ? in.parenthesized(() -> in.targetList(expressions()::expression))
                        : List.of();
        boolean empty =
                !distinct
                        && (in.atStatementEnd()
                                || in.at(")")
                                || in.peek().isOneOf(ENDS_SELECT_LIST));
        List<SelectItem> items = empty ? List.of() : selectItems();
        if (in.at("into")) {
            throw in.error("SELECT ... INTO is not allowed here");
        }
        List<FromItem> from = new FromParser(in).after("from");
        Expression where = expressions().after("where");
        GroupBy groupBy =
                in.accept("group", "by")
                        ? new GroupBy(
                                !in.accept("all") && in.accept("distinct"),
                                in.targetList(this::groupItem))
                        : GroupBy.NONE;
        Expression having = expressions().after("having");
        List<NamedWindow> windows = in.accept("window") ? in.list(this::namedWindow) : List.of();
        return new Select(distinct, distinctOn, items, from, where, groupBy, having, windows);
    }

    List<SelectItem> selectItems() {
        return in.list(this::selectItem);
    }

    private SelectItem selectItem() {
        if (in.at("*")) {
            return new SelectItem(new Expression.Star(List.of(), in.take().position()), null);
        }
        Expression expression = expressions().expression();
        boolean labelled =
                in.accept("as")
                        || (in.peek().isLabel() && !in.peek().isOneOf(Keywords.NOT_BARE_LABELS));
        return new SelectItem(expression, labelled ? in.label() : null);
    }

    private GroupItem groupItem() {
        if (in.accept("grouping", "sets")) {
            return new GroupItem.Sets(in.parenthesizedList(() -> in.nested(this::groupItem)));
        }
        if (in.at("rollup", "(") || in.at("cube", "(")) {
            boolean cube = in.take().is("cube");
            List<GroupItem.Keys> units = in.parenthesizedList(this::groupKeys);
            return cube ? new GroupItem.Cube(units) : new GroupItem.Rollup(units);
        }
        return in.accept("(", ")") ? new GroupItem.Keys(List.of()) : groupKeys();
    }

    private GroupItem.Keys groupKeys() {
        boolean parenthesized = in.at("(");
        Expression key = expressions().expression();
        return new GroupItem.Keys(
                parenthesized && key instanceof Expression.RowConstructor row
                        ? row.fields()
                        : List.of(key));
    }

    private NamedWindow namedWindow() {
        Name name = in.name();
        in.expect("as");
        return new NamedWindow(name, new CallParser(in).window());
    }

    private Limit limit() {
        Expression offset = offset();
        Expression count = null;
        boolean withTies = false;
        if (in.accept("limit")) {
            count = in.accept("all") ? null : expressions().expression();
            if (in.at(",")) {
                throw in.error("LIMIT #,# syntax is not supported")
                        .hint("Use separate LIMIT and OFFSET clauses.");
            }
        } else if (in.accept("fetch")) {
            in.expect(in.at("next") ? "next" : "first");
            boolean counted = !in.at("row") && !in.at("rows");
            count =
                    counted
                            ? expressions().restricted()
                            : new Expression.Literal(
                                    Expression.Literal.Kind.INTEGER, "1", in.position());
            in.expect(in.at("row") ? "row" : "rows");
            withTies = in.accept("with", "ties");
            if (!withTies) {
                in.expect("only");
            }
        }
        return new Limit(count, offset == null ? offset() : offset, withTies);
    }

    private @Nullable Expression offset() {
        Expression offset = expressions().after("offset");
        if (offset != null) {
            in.acceptAny("row", "rows");
        }
        return offset;
    }

    private List<Locking> lockingClauses() {
        List<Locking> clauses = new ArrayList<>();
        while (!in.accept("for", "read", "only") && in.accept("for")) {
            Locking.Strength strength = in.expectWords(Locking.Strength.class);
            List<Name> tables = in.accept("of") ? in.list(in::name) : List.of();
            Locking.Wait waiting =
                    in.accept("nowait")
                            ? Locking.Wait.NOWAIT
                            : in.accept("skip", "locked")
                                    ? Locking.Wait.SKIP_LOCKED
                                    : Locking.Wait.WAIT;
            clauses.add(new Locking(strength, tables, waiting));
        }
        return clauses;
    }

    private ExpressionParser expressions() {
        return new ExpressionParser(in);
    }
}
