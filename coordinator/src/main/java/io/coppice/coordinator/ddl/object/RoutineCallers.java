package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Cast;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Operator;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.Expr;
import io.coppice.planner.definition.DefinitionWriter;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.parser.Parser;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// The definitions that call a function. A table's expressions hold the bodies of immutable functions, for
/// the datanodes to compute, so they are bound again when one changes.
record RoutineCallers(DdlContext context) {
    List<Entry> of(Routine routine) {
        return Lists.filter(
                context.catalog().dependentsOf(routine.oid()), entry -> !(entry instanceof Access));
    }

    void refresh(Routine routine) {
        for (Entry caller : of(routine)) {
            if (caller instanceof Table table) {
                refresh(table, routine);
            } else if (!((caller instanceof Domain domain && isUnchanged(domain, routine))
                    || caller instanceof View
                    || caller instanceof Routine
                    || caller instanceof Operator
                    || caller instanceof Cast)) {
                throw SqlError.unsupported(
                        "changing a function that %s uses",
                        context.catalog().describe(caller.oid()));
            }
        }
    }

    private void refresh(Table table, Routine routine) {
        Function<String, UnaryOperator<StoredExpression>> rebound =
                clause -> old -> rebind(old, table, routine, clause);
        UnaryOperator<Column> rebindDefault =
                column -> column.withExpressions(rebound.apply("DEFAULT expressions"));
        Table next =
                context.edit(
                        table.oid(),
                        draft -> {
                            draft.columns.replaceAll(rebindDefault);
                            draft.changeRules(
                                    rebound.apply("index expressions"),
                                    rebound.apply("check constraints"));
                        });
        for (StoredExpression key :
                table.partitioning() == null
                        ? List.<StoredExpression>of()
                        : table.partitioning().expressions()) {
            if (!key.bound()
                    .equals(rebind(key, table, routine, "partition key expressions").bound())) {
                throw SqlError.unsupported(
                        "changing the result of a function that the partition key of \"%s\" uses",
                        table.name());
            }
        }
        for (Index index : table.indexes()) {
            if (!computed(index).equals(computed(next.index(index.oid())))) {
                throw SqlError.unsupported(
                                "changing the result of a function that index \"%s\" uses",
                                index.name())
                        .hint("Drop the index first, and create it again afterwards.");
            }
        }
    }

    /// The conversions to a domain hold its checks, wherever they are.
    private boolean isUnchanged(Domain domain, Routine routine) {
        Table value =
                Table.empty(0, domain.schema(), "", 0, 0)
                        .edited(draft -> draft.add(domain.value()));
        Stream<StoredExpression> checks =
                domain.constraints().stream().flatMap(rule -> Stream.ofNullable(rule.condition()));
        return Stream.concat(Stream.ofNullable(domain.defaultValue()), checks)
                .allMatch(
                        old ->
                                old.bound()
                                        .equals(
                                                rebind(old, value, routine, "check constraints")
                                                        .bound()));
    }

    private static List<Expr> computed(Index index) {
        List<Expr> keys =
                Lists.concat(
                        Lists.map(index.keys(), key -> key.expression().bound()),
                        Lists.map(index.aggregates(), StoredExpression::bound));
        return index.predicate() == null ? keys : Lists.append(keys, index.predicate().bound());
    }

    private StoredExpression rebind(
            StoredExpression old, Table table, Routine routine, String clause) {
        if (!old.definition().references().contains(ObjectAddress.of(routine.oid()))) {
            return old;
        }
        Expression written =
                Parser.expression(DefinitionPrinter.exact(context.catalog()).print(old, table));
        return DefinitionWriter.define(
                written,
                table,
                old.bound().type(),
                StoredExpressions.clauseOf(old, clause),
                context.planning());
    }
}
