package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.LockRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.planner.bind.RoutineInliner.Visible;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SelectItem;
import io.coppice.sql.ast.SortItem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds the clauses of one SELECT, in the order in which they apply.
record SelectBinder(BindContext binding, Scope outside, Query query) {
    private static final int MAX_ORDINAL_DIGITS = 9;

    BoundQuery select(Query.Select select) {
        Visible around = binding.inliner.leave(Visible.NOTHING);
        try {
            return clauses(select);
        } finally {
            binding.inliner.leave(around);
        }
    }

    private BoundQuery clauses(Query.Select select) {
        FromBinder.Source from =
                RowLocking.lockable(
                        binding,
                        query.locking(),
                        new FromBinder(binding, query.locking()).bind(select.from(), outside));
        checkWindowNames(select.windows());
        Visible overGroups =
                !hasSets(select)
                        ? Visible.NOTHING
                        : groupsByCall(select) ? Visible.EVERYTHING : Visible.CALL;
        int replaced = binding.inliner.callsReplaced();
        BoundQuery bound = overRows(select, from, overGroups);
        if (binding.inliner.callsReplaced() > replaced
                && overGroups != Visible.EVERYTHING
                && (select.distinct() || !select.groupBy().items().isEmpty())) {
            requireMatchAsWritten(select, from);
        }
        return bound;
    }

    private static boolean hasSets(Query.Select select) {
        return Lists.any(select.groupBy().items(), item -> !(item instanceof Query.GroupItem.Keys));
    }

    /// An inlined call equals its body, but GROUP BY and DISTINCT must tell the two apart.
    private void requireMatchAsWritten(Query.Select select, FromBinder.Source from) {
        try {
            var _ = overRows(select, from, Visible.EVERYTHING);
        } catch (SqlError error) {
            if (error.state() == SqlState.GROUPING_ERROR
                    || error.state() == SqlState.INVALID_COLUMN_REFERENCE) {
                throw error;
            }
        }
    }

    /// The clauses after FROM.
    private BoundQuery overRows(Query.Select select, FromBinder.Source from, Visible overGroups) {
        binding.inliner.leave(overGroups);
        ExpressionBinder expressions =
                new ExpressionBinder(binding, from.scope(), Clause.output(select.windows()));
        if (binding.trace() != null) {
            // A window that no call uses is part of a definition all the same.
            select.windows().forEach(window -> WindowBinder.bindKeys(expressions, window.spec()));
        }
        // A literal may be a key here, and must be known as one.
        boolean typesLiterals = select.distinct() || hasSets(select);
        List<Field> outputs =
                Lists.map(
                        expressions.outputs(select.items()),
                        field -> typesLiterals ? field.map(binding.coercions::known) : field);
        if (typesLiterals) {
            tellKeysApart(select.groupBy().items(), expressions, outputs);
        }
        binding.inliner.leave(Visible.NOTHING);
        RelNode rows = new FromBinder(binding).where(from, select.where());
        binding.inliner.leave(overGroups);
        Clause havingClause =
                Clause.of("HAVING", Clause.Feature.SUBQUERIES, Clause.Feature.AGGREGATES);
        RexNode having =
                select.having() == null
                        ? Rex.TRUE
                        : expressions.in(havingClause).condition(select.having(), "HAVING");

        List<RexNode> columns = Field.values(outputs);
        SortOrder order = sortKeys(expressions, outputs, columns);
        List<Integer> distinctOn =
                Lists.map(
                        select.distinctOn(),
                        key -> {
                            RexNode value = sortValue(key, "DISTINCT ON", expressions, outputs);
                            return Lists.intern(columns, binding.coercions.groupKey(value));
                        });
        boolean grouped =
                !select.groupBy().items().isEmpty()
                        || select.having() != null
                        || RexTrees.containsAny(columns, GroupBinder::isAggregate);
        if (from.scope().ranges().stream()
                        .anyMatch(range -> range.origin() == RangeVariable.Derived.WORK_TABLE)
                && RexTrees.containsAny(Lists.append(columns, having), GroupBinder::isAggregate)) {
            throw SqlError.of(
                    SqlState.INVALID_RECURSION,
                    "aggregate functions are not allowed in a recursive query's recursive term");
        }
        RowLocking locking = new RowLocking(binding, query.locking(), from.scope(), columns);
        locking.refuseWith(select.distinct(), "DISTINCT clause");
        locking.refuseWith(
                grouped,
                select.groupBy().items().isEmpty() ? "aggregate functions" : "GROUP BY clause");
        locking.refuseWith(RexTrees.containsAny(columns, RexTrees::isWindowed), "window functions");

        List<LockRel.Lock> deferred = binding.deferredLocks.remove(query);
        List<Field> addresses =
                deferred != null
                        ? locking.defer(columns, deferred)
                        : query.equals(binding.cursorQuery) && !grouped && !select.distinct()
                                ? CursorRows.addresses(from.scope().ranges(), locking.ranges())
                                : List.of();
        List<Integer> given =
                Lists.concat(
                        Lists.range(0, outputs.size()),
                        Lists.map(addresses, field -> Lists.intern(columns, field.value())));

        Projection projection = new Projection(rows, columns);
        if (grouped) {
            Projection groups =
                    new GroupBinder(
                                    binding,
                                    from.scope(),
                                    select.groupBy(),
                                    key -> groupKey(key, expressions, outputs))
                            .group(new Projection(rows, Lists.append(columns, having)));
            projection =
                    new Projection(
                            Rels.filter(groups.input(), groups.expressions().getLast()),
                            groups.expressions().subList(0, columns.size()));
        }
        projection = projection.withWindowsComputed();
        if (!distinctOn.isEmpty()) {
            int position = select.distinctOn().getFirst().position();
            RelNode picked = firstOfEach(projection, distinctOn, order, position);
            return BoundQuery.of(Rels.trim(limit(picked, order), outputs.size()), outputs);
        }
        projection = projection.withSetsExpanded(binding);
        if (!select.distinct()) {
            return BoundQuery.of(
                    finish(projection, given, order, locking), Lists.concat(outputs, addresses));
        }
        RelNode rel = distinct(projection.toRel(), columns, outputs.size());
        return BoundQuery.of(Rels.trim(limit(rel, order), outputs.size()), outputs);
    }

    /// Sorts, limits and locks. As in PostgreSQL, a volatile output that is no sort key is computed last, so that
    /// `nextval` counts the rows given, in their order.
    private RelNode finish(
            Projection projection, List<Integer> outputs, SortOrder order, RowLocking locking) {
        List<RexNode> early = new ArrayList<>(projection.expressions());
        boolean reorders = !order.keys().isEmpty() || !query.limit().equals(Query.Limit.NONE);
        List<RexNode> late =
                Lists.map(outputs, i -> lateOutput(i, projection, order.keys(), early, reorders));
        return Rels.project(
                locking.apply(limit(Rels.project(projection.input(), early), order)), late);
    }

    private static RexNode lateOutput(
            int i,
            Projection projection,
            List<SortKey> order,
            List<RexNode> early,
            boolean reorders) {
        RexNode output = early.get(i);
        if (Coercions.isUnknown(output)) {
            // The literal stays in view, for an INSERT or a set operation to give it a type.
            early.set(i, Rex.nullOf(SqlType.TEXT));
            return output;
        }
        if (!reorders
                || !RexTrees.isVolatile(output)
                || order.stream().anyMatch(key -> key.column() == i)) {
            return Rex.column(i, Rex.type(output));
        }
        early.set(i, Rex.nullOf(Rex.type(output)));
        return RexTrees.renumber(
                output, column -> Lists.intern(early, Rels.column(projection.input(), column)));
    }

    /// Applies ORDER BY and LIMIT to the result of VALUES or a set operation.
    BoundQuery order(BoundQuery rows) {
        rows.fields().forEach(binding.collations::note);
        List<RexNode> columns = Field.values(rows.fields());
        SortOrder order =
                sortKeys(
                        new ExpressionBinder(
                                binding,
                                outside.with(
                                        List.of(),
                                        Lists.map(rows.fields(), field -> field.from(null))),
                                Clause.plain("ORDER BY")),
                        rows.fields(),
                        columns);
        if (query.body() instanceof Query.SetOperation && columns.size() > rows.fields().size()) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "invalid UNION/INTERSECT/EXCEPT ORDER BY clause")
                    .detail("Only result column names can be used, not expressions or functions.")
                    .at(binding.positionOf(columns.getLast()));
        }
        return rows.withRel(
                Rels.trim(limit(Rels.project(rows.rel(), columns), order), rows.fields().size()));
    }

    private static void checkWindowNames(List<Query.NamedWindow> windows) {
        Set<String> seen = new HashSet<>();
        for (Query.NamedWindow window : windows) {
            if (!seen.add(window.name().text())) {
                throw SqlError.of(
                                SqlState.WINDOWING_ERROR,
                                "window \"%s\" is already defined",
                                window.name())
                        .at(window.name().position());
            }
        }
    }

    private SortOrder sortKeys(
            ExpressionBinder expressions, List<Field> outputs, List<RexNode> columns) {
        List<SortKey> keys = new ArrayList<>();
        List<Optional<String>> collations = new ArrayList<>();
        for (SortItem item : query.orderBy()) {
            RexNode value = sortValue(item.expression(), "ORDER BY", expressions, outputs);
            collations.add(Optional.ofNullable(binding.collations.linguistic(List.of(value))));
            keys.add(sortKeyOf(item, binding.coercions.sortKey(value), columns));
        }
        return new SortOrder(keys, collations);
    }

    private static SortKey sortKeyOf(SortItem item, RexNode value, List<RexNode> columns) {
        // Two calls of random() are equal expressions, but an ordinal means one of
        // them.
        int place =
                item.expression() instanceof Expression.Literal ordinal
                                && RexTrees.isVolatile(value)
                        ? Integer.parseInt(ordinal.text()) - 1
                        : Lists.intern(columns, value);
        return new SortKey(place, item.descending(), item.nullsFirst());
    }

    /// An output's name or number, or else an expression over the input.
    private static RexNode sortValue(
            Expression key, String clause, ExpressionBinder expressions, List<Field> outputs) {
        if (key instanceof Expression.Literal literal) {
            if (literal.kind() != Expression.Literal.Kind.INTEGER
                    || literal.text().length() > MAX_ORDINAL_DIGITS) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "non-integer constant in %s", clause)
                        .at(key.position());
            }
            int number = Integer.parseInt(literal.text());
            if (number < 1 || number > outputs.size()) {
                throw SqlError.of(
                                SqlState.INVALID_COLUMN_REFERENCE,
                                "%s position %d is not in select list",
                                clause,
                                number)
                        .at(key.position());
            }
            return output(key, number - 1, expressions, outputs);
        }
        if (key instanceof Expression.ColumnRef(var names, _) && names.size() == 1) {
            List<RexNode> found =
                    Field.values(Scope.named(outputs, names.getFirst())).stream()
                            .distinct()
                            .toList();
            if (found.size() > 1) {
                throw SqlError.of(
                                SqlState.AMBIGUOUS_COLUMN,
                                "%s \"%s\" is ambiguous",
                                clause,
                                names.getFirst())
                        .at(key.position());
            }
            if (!found.isEmpty()) {
                return output(
                        key, Field.names(outputs).indexOf(names.getFirst()), expressions, outputs);
            }
        }
        return expressions.bind(key);
    }

    private static RexNode output(
            Expression key, int place, ExpressionBinder expressions, List<Field> outputs) {
        BindTrace trace = expressions.binding().trace();
        if (trace != null) {
            trace.ordinals.put(key, place);
        }
        return outputs.get(place).value();
    }

    /// Here an input column goes before an output of the same name.
    private RexNode groupKey(Expression key, ExpressionBinder expressions, List<Field> outputs) {
        RexNode value =
                isInput(key, expressions)
                        ? expressions.bind(key)
                        : sortValue(key, "GROUP BY", expressions, outputs);
        for (RexNode part :
                RexTrees.find(
                        List.of(value),
                        node -> GroupBinder.isAggregate(node) || RexTrees.isWindowed(node))) {
            Clause.plain("GROUP BY")
                    .require(
                            GroupBinder.isAggregate(part)
                                    ? Clause.Feature.AGGREGATES
                                    : Clause.Feature.WINDOWS,
                            binding.positionOf(part));
        }
        return value;
    }

    /// Whether a key, or an output that one may name, is a call of a user's function.
    private boolean groupsByCall(Query.Select select) {
        List<Expression> keys =
                select.groupBy().items().stream().flatMap(Query.GroupItem::keys).toList();
        Predicate<SelectItem> mayBeKey =
                item ->
                        Lists.any(
                                keys,
                                key ->
                                        key instanceof Expression.Literal
                                                || (key
                                                                instanceof
                                                                Expression.ColumnRef(var names, _)
                                                        && names.getLast().equals(item.alias())));
        return Lists.any(
                Lists.concat(
                        keys,
                        Lists.map(Lists.filter(select.items(), mayBeKey), SelectItem::expression)),
                key ->
                        key instanceof Expression.Call call
                                && !binding.names().routines(call.name()).isEmpty());
    }

    /// Outputs with one value that GROUP BY names one by one are so many keys, which a grouping set may have or lack.
    private void tellKeysApart(
            List<Query.GroupItem> items, ExpressionBinder expressions, List<Field> outputs) {
        List<RexNode> values = Field.values(outputs);
        if (Set.copyOf(values).size() == values.size()) {
            return;
        }
        Set<Integer> named = new TreeSet<>();
        for (Expression key : items.stream().flatMap(Query.GroupItem::keys).toList()) {
            RexNode value = groupKey(key, expressions, outputs);
            int place =
                    switch (key) {
                        case Expression.Literal ordinal -> Integer.parseInt(ordinal.text()) - 1;
                        case Expression.ColumnRef(var names, _) when !isInput(key, expressions) ->
                                Field.names(outputs).indexOf(names.getFirst());
                        default -> values.indexOf(value);
                    };
            if (place >= 0) {
                named.add(place);
            }
        }
        Set<RexNode> taken = new HashSet<>();
        for (int place : named) {
            RexNode value = values.get(place);
            while (!taken.add(value)) {
                value = Rex.call(new CallKind.Relabel(), List.of(value), Rex.type(value));
            }
            outputs.set(place, outputs.get(place).withValue(value));
        }
    }

    private static boolean isInput(Expression key, ExpressionBinder expressions) {
        return key instanceof Expression.ColumnRef(var names, _)
                && !Scope.named(expressions.scope().columns(), names.getLast()).isEmpty();
    }

    private RelNode distinct(RelNode rel, List<RexNode> columns, int outputCount) {
        if (columns.size() > outputCount) {
            throw SqlError.of(
                            SqlState.INVALID_COLUMN_REFERENCE,
                            "for SELECT DISTINCT, ORDER BY expressions must appear in select list")
                    .at(binding.positionOf(columns.get(outputCount)));
        }
        columns.forEach(binding.coercions::groupKey);
        return Rels.distinct(rel);
    }

    /// As in PostgreSQL, the sets of a sorted query are expanded after the pick, unless a key needs one.
    private RelNode firstOfEach(
            Projection projection, List<Integer> keys, SortOrder order, int position) {
        List<RexNode> values = projection.expressions();
        List<RexNode> keyValues =
                Lists.map(
                        Lists.concat(keys, Lists.map(order.keys(), SortKey::column)), values::get);
        if (order.keys().isEmpty() || RexTrees.containsAny(keyValues, RexTrees::returnsSet)) {
            return firstOfEach(projection.withSetsExpanded(binding).toRel(), keys, order, position);
        }
        List<RexNode> early =
                Lists.map(values, value -> hasSet(value) ? Rex.nullOf(Rex.type(value)) : value);
        IntUnaryOperator kept =
                column -> Lists.intern(early, Rels.column(projection.input(), column));
        List<RexNode> late =
                Lists.generate(
                        values.size(),
                        i ->
                                hasSet(values.get(i))
                                        ? RexTrees.renumber(values.get(i), kept)
                                        : Rex.column(i, Rex.type(values.get(i))));
        RelNode picked =
                firstOfEach(Rels.project(projection.input(), early), keys, order, position);
        return new Projection(picked, late).withSetsExpanded(binding).toRel();
    }

    private static boolean hasSet(RexNode value) {
        return RexTrees.contains(value, RexTrees::returnsSet);
    }

    private RelNode firstOfEach(RelNode rel, List<Integer> keys, SortOrder order, int position) {
        List<Integer> leading =
                order.keys().stream().map(SortKey::column).takeWhile(keys::contains).toList();
        if (leading.size() < order.keys().size() && !leading.containsAll(keys)) {
            throw SqlError.of(
                            SqlState.INVALID_COLUMN_REFERENCE,
                            "SELECT DISTINCT ON expressions must match initial ORDER BY expressions")
                    .at(position);
        }
        SortOrder.Sortable rows = order.skip(leading.size()).over(rel, binding.collations);
        RelNode numbered =
                WindowRel.numbering(rows.rel(), WindowCall.Kind.ROW_NUMBER, keys, rows.keys());
        return Rels.filter(numbered, Rex.equal(Rels.lastColumn(numbered), Rex.int8(1)));
    }

    /// The result may have further columns.
    private RelNode limit(RelNode rel, SortOrder order) {
        SortOrder.Sortable rows = order.over(rel, binding.collations);
        return limit(rows.rel(), rows.keys());
    }

    private RelNode limit(RelNode rel, List<SortKey> order) {
        Query.Limit limit = query.limit();
        if (limit.withTies() && order.isEmpty()) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR, "WITH TIES cannot be specified without ORDER BY clause");
        }
        if (limit.withTies()) {
            requireTiesPossible(limit);
        }
        return limit.equals(Query.Limit.NONE)
                ? SortRel.sorted(rel, order)
                : new SortRel(
                        rel,
                        order,
                        count(limit.offset(), "OFFSET"),
                        count(limit.count(), "LIMIT"),
                        limit.withTies());
    }

    private void requireTiesPossible(Query.Limit limit) {
        if (Lists.any(
                query.locking(), clause -> clause.waiting() == Query.Locking.Wait.SKIP_LOCKED)) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR,
                    "SKIP LOCKED and WITH TIES options cannot be used together");
        }
        if (limit.count() instanceof Expression.Literal count
                && count.kind() == Expression.Literal.Kind.NULL) {
            throw SqlError.of(
                    SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE,
                    "row count cannot be null in FETCH FIRST ... WITH TIES clause");
        }
    }

    private RexNode count(@Nullable Expression written, String clause) {
        return written == null
                ? SortRel.NONE
                : binding.coercions.require(
                        new ExpressionBinder(binding, outside, Clause.plain(clause)).bind(written),
                        SqlType.INT8,
                        clause);
    }
}
