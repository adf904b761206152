package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.SessionRel;
import io.coppice.sql.ast.ColumnTarget;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds the rows that an INSERT gives its table, with the defaults of the columns that it leaves out.
record InsertedRows(TargetTable target, Plannable.Insert insert, Scope outside) {
    RelNode bind() {
        Query source = insert.source();
        if (source == null) {
            return completed(Rels.unit(binding().cluster), List.of());
        }
        return source.body() instanceof Query.Values values && source.equals(Query.of(values))
                ? values(values)
                : query(source);
    }

    private BindContext binding() {
        return target.binding();
    }

    private RelNode values(Query.Values written) {
        Query.Values values = new ValuesStars(binding(), outside).expand(written);
        QueryBinder.checkRowLengths(values);
        List<Expression> first = values.rows().getFirst();
        List<Column> columns =
                target.columnsFor(insert.columns(), first.size(), i -> first.get(i).position());
        Clause clause =
                values.rows().size() == 1
                        ? Clause.of("VALUES", Clause.Feature.SUBQUERIES, Clause.Feature.SETS)
                        : Clause.plain("VALUES");
        ExpressionBinder expressions = new ExpressionBinder(binding(), outside, clause);
        List<List<RexNode>> rows =
                Lists.map(values.rows(), row -> stored(columns, bindAll(row, expressions)));
        RelNode given =
                rows.size() == 1
                        ? new Projection(occasions(), rows.getFirst())
                                .withSetsExpanded(binding())
                                .toRel()
                        : Rels.values(
                                binding().cluster,
                                rows,
                                Lists.map(distinct(columns), Column::type));
        return completed(given, columns);
    }

    /// A row for each time that one row of VALUES is to be inserted.
    private RelNode occasions() {
        ProceduralStatement statement = binding().procedural;
        return statement == null || statement.rowSource() == null
                ? Rels.unit(binding().cluster)
                : new SessionRel(
                        binding().cluster, statement.rowSource(), binding().parameterTypes());
    }

    private static List<@Nullable RexNode> bindAll(
            List<Expression> row, ExpressionBinder expressions) {
        List<@Nullable RexNode> values = new ArrayList<>(row.size());
        for (Expression value : row) {
            values.add(value instanceof Expression.Default ? null : expressions.bind(value));
        }
        return values;
    }

    private RelNode query(Query source) {
        BoundQuery query = new QueryBinder(binding(), outside).bindLoosely(source);
        List<RexNode> values = query.definitions();
        BindTrace trace = binding().trace();
        if (trace != null) {
            trace.widths.put(source, values.size());
        }
        List<Column> columns =
                target.columnsFor(
                        insert.columns(), values.size(), i -> binding().positionOf(values.get(i)));
        return completed(Rels.project(query.definitionsInput(), stored(columns, values)), columns);
    }

    private RelNode completed(RelNode given, List<Column> columns) {
        return Rels.project(given, target.complete(distinct(columns), Rels.columns(given)));
    }

    private List<Column> distinct(List<Column> columns) {
        return namesParts() ? List.copyOf(new LinkedHashSet<>(columns)) : columns;
    }

    private boolean namesParts() {
        return Lists.any(insert.columns(), named -> !named.isWhole());
    }

    /// One value for each of the [#distinct] columns. A null among `values` is DEFAULT.
    private List<RexNode> stored(List<Column> columns, List<? extends @Nullable RexNode> values) {
        List<Column> wholes = distinct(columns);
        List<? extends @Nullable RexNode> given =
                namesParts() ? assembled(columns, values) : values;
        return Lists.generate(
                wholes.size(),
                i -> {
                    RexNode value = given.get(i);
                    return value == null
                            ? target.defaultOf(wholes.get(i))
                            : target.inserted(wholes.get(i), value, insert.overriding());
                });
    }

    /// The parts that are not named are null.
    private List<@Nullable RexNode> assembled(
            List<Column> columns, List<? extends @Nullable RexNode> values) {
        PartBinder parts =
                new PartBinder(new ExpressionBinder(binding(), outside, Clause.plain("INSERT")));
        Map<Column, @Nullable RexNode> wholes = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            ColumnTarget named = insert.columns().get(i);
            Column column = columns.get(i);
            RexNode value = values.get(i);
            if (named.isWhole()) {
                wholes.put(column, value);
            } else if (value == null) {
                throw PartBinder.noDefault(named);
            } else {
                RexNode before =
                        Objects.requireNonNullElse(wholes.get(column), Rex.nullOf(column.type()));
                wholes.put(column, parts.assign(before, named, value));
            }
        }
        return new ArrayList<>(wholes.values());
    }
}
