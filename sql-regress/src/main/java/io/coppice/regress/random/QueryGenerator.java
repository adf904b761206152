package io.coppice.regress.random;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Makes one query whose rows are fully determined: joins of every kind, correlation at any depth,
/// grouping, windows, set operations, and CTEs that recur or change rows.
final class QueryGenerator {
    private static final int MAX_SOURCES = 6;

    /// A FROM clause or a part of one.
    private record Source(String sql, List<TypedExpression> columns) {}

    private final SeededRandom random;
    private final Map<String, List<ValueKind>> commonTables = new LinkedHashMap<>();
    private int sourcesLeft;
    private int aliases;

    QueryGenerator(SeededRandom random) {
        this.random = random;
        sourcesLeft = 1 + random.below(MAX_SOURCES);
    }

    /// Its rows are ordered by all their columns.
    String statement() {
        String with = "";
        if (random.chance(20)) {
            List<ValueKind> kinds = kinds();
            with = commonTable(kinds) + " ";
            commonTables.put("w", kinds);
        }
        List<ValueKind> kinds = kinds();
        return with
                + body(kinds, List.of())
                + orderByAll(kinds.size())
                + (random.chance(15) ? limit() : "");
    }

    private String commonTable(List<ValueKind> kinds) {
        return switch (random.below(5)) {
            case 0 -> {
                String start = nested(kinds, List.of());
                Source own = aliased("w", numbered(kinds));
                Source table = table();
                Expressions scope = new Expressions(random, this, table.columns(), List.of());

                yield "WITH RECURSIVE w AS (SELECT %s FROM %s seed UNION SELECT %s FROM %s %s %s ON %s WHERE %s)"
                        .formatted(
                                exactly(kinds, numbered(kinds).iterator()),
                                start,
                                exactly(kinds, columnsOf(kinds, scope)),
                                own.sql(),
                                random.oneOf("JOIN", "JOIN", "LEFT JOIN"),
                                table.sql(),
                                link(scope, own.columns()),
                                random.chance(50) ? "true" : conditionOver(own, table));
            }
            case 1 -> "WITH w AS (" + change(kinds) + ")";
            default -> "WITH w AS " + random.oneOf("", "MATERIALIZED ") + nested(kinds, List.of());
        };
    }

    private static Iterator<TypedExpression> columnsOf(List<ValueKind> kinds, Expressions scope) {
        return kinds.stream().map(kind -> new TypedExpression(scope.column(kind), kind)).iterator();
    }

    private String conditionOver(Source own, Source table) {
        return new Expressions(random, this, table.columns(), own.columns())
                .of(ValueKind.BOOLEAN, 2);
    }

    /// Both halves of a recursion must have the very same types.
    private static String exactly(List<ValueKind> kinds, Iterator<TypedExpression> values) {
        return items(kinds, kind -> values.next().sql() + "::" + kind.type);
    }

    private String change(List<ValueKind> kinds) {
        Source target = table();
        Expressions scope = new Expressions(random, this, target.columns(), List.of());
        return (random.chance(40)
                        ? "DELETE FROM " + target.sql()
                        : "UPDATE " + target.sql() + " SET n = " + scope.of(ValueKind.INTEGER, 2))
                + where(scope)
                + " RETURNING "
                + items(kinds, scope::column);
    }

    boolean mayNest() {
        return sourcesLeft > 0;
    }

    String nested(List<ValueKind> kinds, List<TypedExpression> outer) {
        return "("
                + body(kinds, outer)
                + (random.chance(12)
                        ? orderByAll(kinds.size()) + limit()
                        : random.chance(3) ? orderByAll(1) + " FETCH FIRST 2 ROWS WITH TIES" : "")
                + ")";
    }

    /// A subquery of at most one row.
    String scalar(ValueKind kind, List<TypedExpression> outer) {
        if (random.chance(35)) {
            return "(" + select(List.of(kind), outer) + orderByAll(1) + " LIMIT 1)";
        }
        Source from = from(outer);
        Expressions scope = new Expressions(random, this, from.columns(), outer);
        return "(SELECT "
                + scope.aggregates().aggregate(kind)
                + " FROM "
                + from.sql()
                + where(scope)
                + ")";
    }

    private String body(List<ValueKind> kinds, List<TypedExpression> outer) {
        return sourcesLeft < 2 || random.chance(85)
                ? select(kinds, outer)
                : select(kinds, outer)
                        + random.oneOf(" UNION", " UNION", " INTERSECT", " EXCEPT")
                        + random.oneOf(" ", " ALL ")
                        + select(kinds, outer);
    }

    private String select(List<ValueKind> kinds, List<TypedExpression> outer) {
        Source from = from(outer);
        Expressions scope = new Expressions(random, this, from.columns(), outer);
        String rest = " FROM " + from.sql() + where(scope);
        if (random.chance(30)) {
            return grouped(kinds, scope, rest);
        }
        if (random.chance(5)) {
            return distinctOn(kinds, scope, rest);
        }
        boolean windows = random.chance(15);
        return "SELECT "
                + (random.chance(12) ? "DISTINCT " : "")
                + items(
                        kinds,
                        kind ->
                                windows && random.chance(50)
                                        ? window(kind, scope)
                                        : scope.of(kind, random.below(3)))
                + rest;
    }

    private String window(ValueKind kind, Expressions scope) {
        boolean oneTable =
                scope.own().size() == Tables.COLUMNS.size()
                        && scope.own().getFirst().sql().endsWith(".id");
        return oneTable && random.chance(50)
                ? scope.aggregates().windowByRow(kind, scope.own().getFirst().sql())
                : scope.aggregates().window(kind);
    }

    private String distinctOn(List<ValueKind> kinds, Expressions scope, String rest) {
        String key = random.among(scope.own()).sql();
        return "SELECT * FROM (SELECT DISTINCT ON (%s) %s%s ORDER BY %s, %s) firsts"
                .formatted(
                        key,
                        items(kinds, scope::column),
                        rest,
                        key,
                        TypedExpression.list(scope.own()));
    }

    private String grouped(List<ValueKind> kinds, Expressions scope, String rest) {
        List<TypedExpression> keys =
                random.chance(25) ? List.of() : random.some(2, () -> groupKey(scope));
        List<TypedExpression> plainKeys =
                keys.stream().filter(key -> !key.sql().startsWith("(")).toList();
        Expressions group = new Expressions(random, this, plainKeys, scope.outer());
        String items = items(kinds, kind -> groupedItem(kind, scope, keys, group));
        String having =
                random.chance(25)
                        ? " HAVING "
                                + (random.chance(25)
                                        ? group.of(ValueKind.BOOLEAN, 2)
                                        : aggregateComparison(scope, keys))
                        : "";
        return "SELECT " + items + rest + groupBy(keys) + having;
    }

    private String groupedItem(
            ValueKind kind, Expressions scope, List<TypedExpression> keys, Expressions group) {
        return switch (random.below(12)) {
            case 0 -> group.of(kind, 2);
            case 1 ->
                    kind == ValueKind.INTEGER && !keys.isEmpty()
                            ? "grouping(" + TypedExpression.list(keys) + ")"
                            : windowOverGroups(scope, keys, kind);
            default ->
                    keys.stream().anyMatch(key -> key.kind() == kind) && random.chance(55)
                            ? scope.pick(keys, kind)
                            : scope.aggregates().aggregate(kind);
        };
    }

    private static String windowOverGroups(
            Expressions scope, List<TypedExpression> keys, ValueKind kind) {
        return "first_value("
                + scope.aggregates().aggregate(kind)
                + ") OVER ("
                + (keys.isEmpty()
                        ? ""
                        : "ORDER BY "
                                + TypedExpression.list(keys)
                                + ", grouping("
                                + TypedExpression.list(keys)
                                + ")")
                + ")";
    }

    private TypedExpression groupKey(Expressions scope) {
        return random.chance(85)
                ? random.among(scope.own())
                : new TypedExpression(
                        "(" + scope.column(ValueKind.INTEGER) + " % 2)", ValueKind.INTEGER);
    }

    private String aggregateComparison(Expressions scope, List<TypedExpression> keys) {
        return scope.aggregates().aggregate(ValueKind.INTEGER)
                + random.oneOf(" > ", " <= ", " = ")
                + scope.pick(random.chance(50) ? keys : scope.outer(), ValueKind.INTEGER);
    }

    private String groupBy(List<TypedExpression> keys) {
        String list = TypedExpression.list(keys);
        return keys.isEmpty()
                ? ""
                : " GROUP BY " + (random.chance(80) ? list : groupingSets(keys, list));
    }

    private String groupingSets(List<TypedExpression> keys, String list) {
        return random.oneOf(
                        "ROLLUP (%s)",
                        "ROLLUP (%s, %s)",
                        "CUBE (%s)",
                        "GROUPING SETS ((%s), (), " + keys.getFirst().sql() + ")")
                .replace("%s", list);
    }

    private String where(Expressions scope) {
        List<String> conditions = new ArrayList<>();
        if (!scope.outer().isEmpty() && random.chance(65)) {
            conditions.add(link(scope, scope.outer()));
        }
        if (random.chance(55)) {
            conditions.add(scope.of(ValueKind.BOOLEAN, 1 + random.below(2)));
        }
        return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    }

    private String link(Expressions scope, List<TypedExpression> others) {
        String first = comparison(scope, others);
        return random.chance(15) ? "(" + first + " OR " + link(scope, others) + ")" : first;
    }

    private String comparison(Expressions scope, List<TypedExpression> others) {
        ValueKind kind = random.chance(70) ? ValueKind.INTEGER : ValueKind.any(random);
        return scope.column(kind)
                + (random.chance(80)
                        ? " = "
                        : random.oneOf(" < ", " <> ", " IS NOT DISTINCT FROM "))
                + scope.pick(others, kind);
    }

    private Source from(List<TypedExpression> outer) {
        Source left = source(outer);
        for (int joins = 0; joins < 2 && mayNest() && random.chance(45); joins++) {
            left = join(left, outer);
        }
        return left;
    }

    private Source join(Source left, List<TypedExpression> outer) {
        String kind = random.oneOf("", "", "", " LEFT", " LEFT", " RIGHT", " FULL");
        boolean lateral = (kind.isEmpty() || kind.equals(" LEFT")) && random.chance(20);
        Source right =
                lateral
                        ? lateral(concat(left.columns(), outer))
                        : mayNest() && random.chance(10)
                                ? parenthesized(join(source(outer), outer))
                                : source(outer);
        List<TypedExpression> columns = concat(left.columns(), right.columns());
        Expressions scope = new Expressions(random, this, right.columns(), outer);
        // PostgreSQL runs a FULL JOIN only on an equality.
        String on =
                kind.equals(" FULL")
                        ? scope.column(ValueKind.INTEGER)
                                + " = "
                                + scope.pick(left.columns(), ValueKind.INTEGER)
                        : random.chance(lateral ? 50 : 5) ? "true" : link(scope, left.columns());
        String more =
                random.chance(25)
                        ? " AND "
                                + new Expressions(random, this, columns, outer)
                                        .of(ValueKind.BOOLEAN, 1)
                        : "";
        return new Source(
                left.sql()
                        + kind
                        + " JOIN "
                        + (lateral ? "LATERAL " : "")
                        + right.sql()
                        + " ON "
                        + on
                        + more,
                columns);
    }

    private Source source(List<TypedExpression> outer) {
        if (mayNest() && random.chance(15)) {
            return derived(outer);
        }
        sourcesLeft--;
        if (!commonTables.isEmpty() && random.chance(50)) {
            return aliased("w", numbered(requireNonNull(commonTables.get("w"))));
        }
        return random.chance(4) ? values(outer) : table();
    }

    private Source table() {
        return aliased(random.among(Tables.NAMES), Tables.COLUMNS);
    }

    private static Source parenthesized(Source join) {
        return new Source("(" + join.sql() + ")", join.columns());
    }

    private Source values(List<TypedExpression> outer) {
        List<ValueKind> kinds = kinds();
        Expressions scope = new Expressions(random, this, List.of(), outer);
        List<String> rows =
                random.some(
                        3,
                        () ->
                                kinds.stream()
                                        .map(kind -> scope.of(kind, 0))
                                        .collect(Collectors.joining(", ", "(", ")")));
        return renamed("(VALUES " + String.join(", ", rows) + ")", kinds);
    }

    private Source lateral(List<TypedExpression> visible) {
        if (random.chance(75)) {
            return derived(visible);
        }
        Expressions scope = new Expressions(random, this, visible, List.of());
        String call =
                random.chance(50)
                        ? "generate_series(1, least(" + scope.column(ValueKind.INTEGER) + ", 3))"
                        : "unnest(ARRAY["
                                + scope.column(ValueKind.INTEGER)
                                + ", "
                                + scope.column(ValueKind.INTEGER)
                                + "])";
        return renamed(call + " WITH ORDINALITY", List.of(ValueKind.INTEGER, ValueKind.INTEGER));
    }

    private Source renamed(String relation, List<ValueKind> kinds) {
        Source source = aliased(relation, numbered(kinds));
        return new Source(
                source.sql() + " (" + TypedExpression.list(numbered(kinds)) + ")",
                source.columns());
    }

    private Source derived(List<TypedExpression> outer) {
        List<ValueKind> kinds = kinds();
        return aliased(nested(kinds, outer), numbered(kinds));
    }

    private Source aliased(String relation, List<TypedExpression> columns) {
        String alias = "a" + ++aliases;
        return new Source(
                relation + " " + alias,
                columns.stream().map(column -> qualified(column, alias)).toList());
    }

    private static TypedExpression qualified(TypedExpression column, String alias) {
        return new TypedExpression(alias + "." + column.sql(), column.kind());
    }

    private List<ValueKind> kinds() {
        return concat(List.of(ValueKind.INTEGER), random.some(2, () -> ValueKind.any(random)));
    }

    private String orderByAll(int columns) {
        return IntStream.rangeClosed(1, columns)
                .mapToObj(position -> position + random.oneOf("", "", " DESC", " NULLS FIRST"))
                .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    private String limit() {
        return " LIMIT "
                + random.below(6)
                + (random.chance(30) ? " OFFSET " + random.below(3) : "");
    }

    private static String items(List<ValueKind> kinds, Function<ValueKind, String> item) {
        return numbered(kinds).stream()
                .map(column -> item.apply(column.kind()) + " AS " + column.sql())
                .collect(Collectors.joining(", "));
    }

    private static List<TypedExpression> numbered(List<ValueKind> kinds) {
        return IntStream.range(0, kinds.size())
                .mapToObj(i -> new TypedExpression("c" + i, kinds.get(i)))
                .toList();
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
