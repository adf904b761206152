package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SelectItem;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.With;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Runs many executions of a one-row INSERT as one statement, which visits each shard once.
///
///     INSERT INTO t VALUES ($1, $2, now())
///     =>  INSERT INTO t SELECT p1, p2, now() FROM ROWS FROM (unnest($1), unnest($2)) batch (p1, p2)
///
/// It applies only where no row's fate can depend on the rows after it.
final class BulkInsert {
    private static final Set<String> INDEPENDENT_CALLS = Set.of("now", "gen_random_uuid");

    private BulkInsert() {}

    static boolean suits(Prepared prepared) {
        return prepared.statement() != null
                && prepared.statement().node() instanceof Plannable.Insert insert
                && insert.with().equals(With.NONE)
                && insert.onConflict() == null
                && insert.returning().isEmpty()
                && insert.source() != null
                && insert.source().body() instanceof Query.Values values
                && values.rows().size() == 1
                && insert.source().equals(Query.of(values))
                && !Lists.any(values.rows().getFirst(), value -> overColumns(value) == null)
                && !prepared.parameterTypes().isEmpty()
                && !Lists.any(
                        prepared.parameterTypes(),
                        type -> type.element() != null || type.kind() == TypeKind.RECORD);
    }

    /// Returns false, having changed nothing, if the rows must go in one by one. An error in the data is
    /// such a case, so that the client learns which row has it.
    ///
    /// @param portals of one statement that [#suits]
    static boolean run(Session session, List<Portal> portals) {
        Prepared prepared = portals.getFirst().prepared();
        Sourced<Statement> single = Objects.requireNonNull(prepared.statement());
        Plannable.Insert insert = (Plannable.Insert) single.node();
        if (!(session.outsideStatement().names().relation(insert.target().name())
                        instanceof Table table)
                || callsRoutine(table, session.outsideStatement().catalog())
                || table.constraints(Constraint.ForeignKey.class).stream()
                        .anyMatch(key -> key.parent() == table.oid())) {
            return false;
        }
        List<SqlType> types = prepared.parameterTypes();
        List<@Nullable Object> arrays = new ArrayList<>();
        for (SqlType type : types) {
            int index = arrays.size();
            List<@Nullable Object> values =
                    portals.stream()
                            .<@Nullable Object>map(portal -> portal.arguments.values().get(index))
                            .toList();
            arrays.add(SqlArray.of(type, values));
        }
        try {
            // No client can send this text, so it keys a plan of its own.
            new QueryStatements(session)
                    .run(
                            new Sourced<>(
                                    fromArrays(insert, types.size()), "BATCH " + single.text()),
                            new Arguments(types.stream().map(SqlType::arrayOf).toList(), arrays),
                            (_, _) -> _ -> {});
            return true;
        } catch (SqlError e) {
            if (e.state().code().matches("(22|23|42).*")) {
                return false;
            }
            throw e;
        }
    }

    /// A function in a default or a check may read the rows that came before.
    private static boolean callsRoutine(Table table, Catalog catalog) {
        return catalog.withPartitions(table).stream()
                .flatMap(each -> each.expressions().stream())
                .anyMatch(each -> RoutineCalls.isCalledIn(each.bound()));
    }

    private static Plannable.Insert fromArrays(Plannable.Insert insert, int parameters) {
        List<Expression> row =
                ((Query.Values) Objects.requireNonNull(insert.source()).body()).rows().getFirst();
        FromItem batch =
                new FromItem.Functions(
                        IntStream.rangeClosed(1, parameters)
                                .<Expression>mapToObj(BulkInsert::unnestParameter)
                                .toList(),
                        false,
                        new FromItem.Alias(
                                "batch",
                                IntStream.rangeClosed(1, parameters)
                                        .mapToObj(number -> "p" + number)
                                        .toList(),
                                List.of()));
        Query source =
                Query.of(
                        new Query.Select(
                                false,
                                List.of(),
                                row.stream().map(BulkInsert::selectItemOf).toList(),
                                List.of(batch),
                                null,
                                Query.GroupBy.NONE,
                                null,
                                List.of()));
        return new Plannable.Insert(
                With.NONE,
                insert.target(),
                insert.columns(),
                insert.overriding(),
                source,
                null,
                List.of());
    }

    private static Expression unnestParameter(int number) {
        return Expression.Call.of("unnest", List.of(new Expression.Parameter(number, 0)), 0);
    }

    private static SelectItem selectItemOf(Expression value) {
        return new SelectItem(Objects.requireNonNull(overColumns(value)), null);
    }

    /// The value with columns in place of its parameters, or null if it is not simple enough.
    private static @Nullable Expression overColumns(Expression value) {
        return switch (value) {
            case Expression.Parameter(int number, int position) ->
                    new Expression.ColumnRef(List.of("p" + number), position);
            case Expression.Cast cast -> {
                Expression operand = overColumns(cast.operand());
                yield operand == null
                        ? null
                        : new Expression.Cast(operand, cast.type(), cast.position());
            }
            case Expression.Call call
                    when call.arguments().isEmpty()
                            && INDEPENDENT_CALLS.contains(call.name().name()) ->
                    value;
            case Expression.Literal _, Expression.Keyword _ -> value;
            default -> null;
        };
    }
}
