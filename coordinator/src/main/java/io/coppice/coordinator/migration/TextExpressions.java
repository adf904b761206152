package io.coppice.coordinator.migration;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Term;
import io.coppice.catalog.model.Topology;
import io.coppice.catalog.print.EvaluatedSql;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.definition.DefinitionWriter;
import io.coppice.sql.parser.Parser;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Gives a table's expressions their definitions. What they evaluate was stored, and stays as it is.
record TextExpressions(Catalog catalog, Topology topology, Table table) {
    private static final Logger LOG = LoggerFactory.getLogger(TextExpressions.class);

    Table bound() {
        return table.edited(
                draft -> {
                    draft.columns.replaceAll(
                            column -> column.withExpressions(value -> bound(value, column.type())));
                    draft.changeRules(
                            value -> bound(value, null),
                            condition -> bound(condition, SqlType.BOOL));
                });
    }

    /// The text serves if it still means what is evaluated. A time without its zone may not, nor may a name.
    private StoredExpression bound(StoredExpression old, @Nullable SqlType type) {
        if (!old.isText()) {
            return old;
        }
        String sql = requireNonNull(old.sql());
        Optional<StoredExpression> written = bind(() -> sql, type);
        Expr value =
                type != null && EvaluatedSql.isCast(old.bound())
                        ? old.bound().children().getFirst()
                        : old.bound();
        EvaluatedSql evaluated = new EvaluatedSql(catalog, table);
        Predicate<StoredExpression> unchanged = found -> found.bound().equals(old.bound());
        Definition definition =
                written.filter(unchanged)
                        .or(() -> bind(() -> evaluated.of(value), type).filter(unchanged))
                        .or(() -> bind(() -> evaluated.of(old.bound()), type))
                        .or(() -> written)
                        .map(StoredExpression::definition)
                        .orElseGet(() -> unbound(sql));
        return new StoredExpression(sql, old.bound(), definition);
    }

    private Definition unbound(String sql) {
        LOG.warn(
                "An expression of table {} names something that is gone, and is shown as it was written: {}",
                table.name(),
                sql);
        return Definition.of(new Term.Words("(" + sql + ")"));
    }

    private Optional<StoredExpression> bind(Supplier<String> sql, @Nullable SqlType type) {
        Schema schema = catalog.schemaOf(table);
        TextScope scope =
                new TextScope(
                        catalog,
                        topology,
                        schema.database(),
                        List.of(Schema.PUBLIC, schema.name()));
        try {
            return Optional.of(
                    DefinitionWriter.define(
                            Parser.expression(sql.get()),
                            table,
                            type,
                            "stored expressions",
                            scope.planning()));
        } catch (SqlError _) {
            return Optional.empty();
        }
    }
}
