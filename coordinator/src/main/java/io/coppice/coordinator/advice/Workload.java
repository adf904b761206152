package io.coppice.coordinator.advice;

import io.coppice.engine.collect.RecordParts;
import io.coppice.engine.error.SqlError;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.parser.Parser;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// How often the recorded statements use each table and column. Names are not resolved: a column counts for every
/// table of its statement.
public final class Workload {
    private static final RecordParts PARTS = new RecordParts(_ -> true);

    enum Use {
        ANY,
        WRITE,
        /// With another table in one statement.
        JOIN,
        /// A column is compared with given values.
        FIX
    }

    private record Subject(Use use, String table, String column) {}

    private final Map<Subject, Long> calls = new HashMap<>();

    /// Text that was cut short, and so cannot be parsed, is left out.
    public void add(String sql, long count) {
        try {
            for (var statement : Parser.parse(sql)) {
                if (statement.node() instanceof Plannable plannable) {
                    add(plannable, count);
                }
            }
        } catch (SqlError _) {
            // It tells nothing.
        }
    }

    private void add(Plannable statement, long count) {
        Set<String> tables = new HashSet<>();
        Set<String> written = new HashSet<>();
        Set<String> fixed = new HashSet<>();
        for (Deque<Object> rest = new ArrayDeque<>(List.of(statement)); !rest.isEmpty(); ) {
            Object node = rest.pop();
            switch (node) {
                case FromItem.Table table -> tables.add(table.name().name());
                case Expression.Operator(var name, var left, var right, _, _)
                        when name.equals("=") -> {
                    addIfFixed(left, right, fixed);
                    addIfFixed(right, left, fixed);
                }
                case Expression.InList list when !list.negated() ->
                        addIfFixed(list.operand(), list.values().getFirst(), fixed);
                case Plannable.Insert write -> written.add(write.target().name().name());
                case Plannable.Update write -> written.add(write.target().name().name());
                case Plannable.Delete write -> written.add(write.target().name().name());
                case Plannable.Merge write -> written.add(write.target().name().name());
                default -> {}
            }
            List<?> parts =
                    node instanceof Record whole
                            ? Arrays.asList(PARTS.of(whole))
                            : node instanceof List<?> list ? list : List.of();
            parts.stream().filter(Objects::nonNull).forEach(rest::push);
        }
        written.forEach(table -> count(Use.WRITE, table, "", count));
        for (String table : tables) {
            count(Use.ANY, table, "", count);
            count(Use.JOIN, table, "", tables.size() > 1 ? count : 0);
            fixed.forEach(column -> count(Use.FIX, table, column, count));
        }
    }

    private static void addIfFixed(
            @Nullable Expression column, @Nullable Expression value, Set<String> fixed) {
        Expression bare = value instanceof Expression.Cast cast ? cast.operand() : value;
        if (column instanceof Expression.ColumnRef(var names, _)
                && (bare instanceof Expression.Literal || bare instanceof Expression.Parameter)) {
            fixed.add(names.getLast());
        }
    }

    private void count(Use use, String table, String column, long more) {
        calls.merge(new Subject(use, table, column), more, Long::sum);
    }

    long calls(Use use, String table) {
        return calls.getOrDefault(new Subject(use, table, ""), 0L);
    }

    long callsFixing(String table, String column) {
        return calls.getOrDefault(new Subject(Use.FIX, table, column), 0L);
    }
}
