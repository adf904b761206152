package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Policy;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.LateralRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.SessionRel;
import io.coppice.planner.algebra.WorkTableRel;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Query;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Binds a FROM clause.
///
/// @param locking the FOR UPDATE clauses of its query
record FromBinder(BindContext binding, List<Query.Locking> locking) {
    FromBinder(BindContext binding) {
        this(binding, List.of());
    }

    /// Rows, and the names that read them.
    record Source(RelNode rel, Scope scope) {}

    /// `outside` is the scope of the query, as yet without columns.
    Source bind(List<FromItem> items, Scope outside) {
        return items.isEmpty()
                ? new Source(Rels.unit(binding.cluster), outside)
                : extend(item(items.getFirst(), outside), items.subList(1, items.size()));
    }

    /// Adds items to the right, as commas do.
    Source extend(Source first, List<FromItem> items) {
        Source all = first;
        for (FromItem item : items) {
            all = join(all, FromItem.Join.Kind.INNER, item, new FromItem.Condition.Cross());
        }
        return all;
    }

    /// The same beside the target of an UPDATE or a DELETE, which no item may read.
    Source besideTarget(Source target, List<FromItem> items) {
        Source all = target;
        for (FromItem item : items) {
            all = extend(all, List.of(item));
            if (all.rel() instanceof LateralRel lateral
                    && RexTrees.columns(lateral.arguments)
                            .intersects(ImmutableBitSet.range(Rels.width(target.rel())))) {
                String name = target.scope().ranges().getFirst().name();
                throw SqlError.of(
                                SqlState.INVALID_COLUMN_REFERENCE,
                                "invalid reference to FROM-clause entry for table \"%s\"",
                                name)
                        .hint(
                                "A LATERAL item cannot read the table that is changed. Use a subquery in SET or WHERE.");
            }
        }
        return all;
    }

    /// The rows that pass a WHERE clause.
    RelNode where(Source from, @Nullable Expression where) {
        if (where == null) {
            return from.rel();
        }
        Clause clause = Clause.plain("WHERE");
        RexNode condition =
                new ExpressionBinder(binding, from.scope(), clause).condition(where, "WHERE");
        if (RexTrees.contains(condition, GroupBinder::isAggregate)) {
            clause.require(Clause.Feature.AGGREGATES, where.position());
        }
        return Rels.filter(from.rel(), condition);
    }

    Source item(FromItem item, Scope outside) {
        Source source = rowsOf(item, outside);
        boolean hasOneName = !(item instanceof FromItem.Join join) || join.alias() != null;
        BindTrace trace = binding.trace();
        if (trace == null || !hasOneName) {
            return source;
        }
        Scope scope = source.scope();
        return new Source(source.rel(), scope.with(trace.range(item, scope.ranges().getFirst())));
    }

    private Source rowsOf(FromItem item, Scope outside) {
        return switch (item) {
            case FromItem.Table table -> named(table, outside);
            case FromItem.Subquery subquery -> subquery(subquery, outside);
            case FromItem.Functions functions ->
                    new TableFunctions(binding).bind(functions, outside);
            case FromItem.Sample sample -> sample(sample, outside);
            case FromItem.Join join -> {
                Source joined =
                        join(
                                binding.nested(() -> item(join.left(), outside)),
                                join.kind(),
                                join.right(),
                                join.condition());
                yield join.alias() == null ? joined : aliased(outside, join, joined);
            }
        };
    }

    private Source subquery(FromItem.Subquery item, Scope outside) {
        LockedSubquery query =
                LockedSubquery.bind(
                        new QueryBinder(binding, outside.lateral(item.lateral())),
                        item.query(),
                        item.spelling().isEmpty() ? lockingOf("", item.alias()) : List.of());
        return new Source(
                query.rows().rel(),
                outside.with(query.range("", item.alias(), query.rows().fields())));
    }

    /// A definition is only written down, and locks nothing.
    private List<Query.Locking> lockingOf(String name, FromItem.@Nullable Alias alias) {
        String known = alias == null ? name : alias.name();
        return binding.trace() != null
                ? List.of()
                : Lists.filter(locking, clause -> RowLocking.covers(clause, known));
    }

    private static Source aliased(Scope outside, FromItem.Join join, Source joined) {
        return new Source(
                joined.rel(),
                outside.with(
                        range(
                                "",
                                join.alias(),
                                joined.scope().columns(),
                                List.of(),
                                RangeVariable.Derived.JOIN)));
    }

    private Source sample(FromItem.Sample sample, Scope outside) {
        Source table = named(sample.table(), outside);
        if (!(table.scope().ranges().getFirst().origin()
                instanceof RangeVariable.StoredRows rows)) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "TABLESAMPLE clause can only be applied to tables and materialized views")
                    .at(sample.table().name().position());
        }
        ExpressionBinder expressions =
                new ExpressionBinder(binding, outside.lateral(true), Clause.plain("TABLESAMPLE"));
        Function<Expression, RexNode> number =
                written ->
                        binding.coercions.require(
                                expressions.bind(written), SqlType.FLOAT8, "TABLESAMPLE");
        RexNode seed =
                sample.seed() != null
                        ? number.apply(sample.seed())
                        : seedFromClock(sample, expressions);
        return new Source(
                Rels.filter(
                        table.rel(),
                        Rex.invoke(
                                "in_sample(int8,float8,float8)",
                                rows.rowId(),
                                number.apply(sample.percent()),
                                seed)),
                table.scope());
    }

    private static RexNode seedFromClock(FromItem.Sample sample, ExpressionBinder expressions) {
        return Rex.invoke(
                "+(float8,float8)",
                expressions
                        .calls()
                        .function(
                                "date_part",
                                List.of(Rex.text("epoch"), Rex.invoke("statement_timestamp()")),
                                0),
                Rex.constant(SqlType.FLOAT8, (double) sample.percent().position()));
    }

    private Source named(FromItem.Table item, Scope outside) {
        String name = item.name().name();
        CommonTable common = item.name().schema() == null ? outside.commonTables().get(name) : null;
        if (common != null) {
            BoundQuery rows = common.reader().apply(outside);
            List<Field> fields = rows.fields();
            int shown = fields.size() - common.hiddenColumns();
            RangeVariable.Origin origin =
                    rows.rel() instanceof WorkTableRel
                            ? RangeVariable.Derived.WORK_TABLE
                            : RangeVariable.Derived.OTHER;
            return new Source(
                    rows.rel(),
                    outside.with(
                            range(
                                    name,
                                    item.alias(),
                                    fields.subList(0, shown),
                                    fields.subList(shown, fields.size()),
                                    origin)));
        }
        return switch (binding.relation(item.name())) {
            case NameResolver.Stored(Table table) -> {
                binding.needSelect(table.oid());
                yield permitted(populated(table(table, item, outside), table), table);
            }
            case NameResolver.Stored(View view) -> view(view, item, outside);
            case NameResolver.Stored(Sequence sequence) ->
                    derived(
                            state(sequence),
                            name,
                            item.alias(),
                            RangeVariable.Derived.OTHER,
                            outside);
            case NameResolver.Stored _ ->
                    throw SqlError.of(
                                    SqlState.WRONG_OBJECT_TYPE, "cannot open relation \"%s\"", name)
                            .at(item.name().position());
            case NameResolver.Supplied(var definition) -> {
                RelNode rel =
                        new SessionRel(
                                binding.cluster,
                                definition.source(),
                                Lists.map(definition.columns(), Column::type));
                List<Field> hidden =
                        List.of(
                                Field.computed(
                                        ScanRel.TABLE_OID.name(),
                                        Rex.constant(SqlType.OID, definition.oid())));
                yield new Source(
                        rel,
                        outside.with(
                                range(
                                        name,
                                        item.alias(),
                                        fieldsOf(definition.oid(), definition.columns()),
                                        hidden,
                                        definition.schema().equals("pg_catalog")
                                                ? RangeVariable.Derived.SYSTEM_CATALOG
                                                : RangeVariable.Derived.OTHER)));
            }
        };
    }

    /// The fields of rows that start with these columns.
    static List<Field> fieldsOf(long relation, List<Column> columns) {
        return Lists.generate(columns.size(), i -> Field.of(relation, columns.get(i), i));
    }

    /// The rows of a table, or of its partitions.
    Source table(Table table, FromItem.Table item, Scope outside) {
        binding.noteRelation(table.oid());
        List<StoredColumn> stored =
                Lists.concat(
                        table.storedColumns(), List.of(StoredColumn.ROW_ID, ScanRel.TABLE_OID));
        RelNode scan =
                new ScanRel(
                        binding.cluster,
                        table,
                        item.alias() == null ? table.name() : item.alias().name(),
                        stored);
        RexNode partition = Rels.lastColumn(scan);
        RangeVariable range =
                range(
                        table.name(),
                        item.alias(),
                        fieldsOf(table.oid(), table.columns()),
                        List.of(Field.computed(ScanRel.TABLE_OID.name(), partition)),
                        new RangeVariable.StoredRows(
                                table, Rels.column(scan, table.columns().size()), partition));
        return new Source(
                item.only() && table.partitioning() != null ? Rels.emptyLike(scan) : scan,
                outside.with(range.ofRelation(table.oid())));
    }

    /// As in PostgreSQL, a materialized view without data may be named, but not read.
    private Source populated(Source rows, Table table) {
        if (table.materialization() == null
                || table.materialization().populated()
                || !binding.forUser
                || binding.context.role() == PlanningContext.NO_ROLE) {
            return rows;
        }
        SqlError error =
                SqlError.of(
                                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                                "materialized view \"%s\" has not been populated",
                                table.name())
                        .hint("Use the REFRESH MATERIALIZED VIEW command.");
        RelNode failing = Rels.filter(Rels.unit(binding.cluster), Rex.raise(error, SqlType.BOOL));
        return new Source(
                CheckRel.barrier(
                        Rels.project(
                                failing,
                                Lists.map(Rels.types(rows.rel()), type -> Rex.raise(error, type)))),
                rows.scope());
    }

    private Source permitted(Source all, Table table) {
        PolicyBinder policies = PolicyBinder.of(binding, table, binding.innermostView());
        return policies == null
                ? all
                : new Source(
                        policies.filter(
                                all.rel(),
                                all.scope().ranges().getFirst(),
                                List.of(Policy.Command.SELECT)),
                        all.scope());
    }

    private BoundQuery state(Sequence sequence) {
        binding.noteRelation(sequence.oid());
        binding.need(sequence.oid(), Privilege.SELECT);
        return new QueryBinder(binding, Scope.EMPTY)
                .bind(
                        Parser.query(
                                "SELECT last_value, 0::int8 AS log_cnt, is_called FROM pg_catalog.pg_get_sequence_data("
                                        + sequence.oid()
                                        + ")"));
    }

    private Source view(View view, FromItem.Table item, Scope outside) {
        binding.noteRelation(view.oid());
        binding.needSelect(view.oid());
        List<Query.Locking> clauses = lockingOf(item.name().name(), item.alias());
        if (!clauses.isEmpty()) {
            binding.need(view.oid(), Privilege.UPDATE, Set.of());
        }
        QueryBinder binder = new QueryBinder(binding, Scope.EMPTY);
        LockedSubquery query =
                binding.inside(view, own -> LockedSubquery.bind(binder, own, clauses));
        RelNode rows = query.rows().rel();
        List<Field> columns = BoundQuery.of(rows, fieldsOf(view.oid(), view.columns())).fields();
        return new Source(
                view.isBarrier() ? CheckRel.barrier(rows) : rows,
                outside.with(
                        query.range(item.name().name(), item.alias(), columns)
                                .ofRelation(view.oid())));
    }

    static Source derived(
            BoundQuery query,
            String name,
            FromItem.@Nullable Alias alias,
            RangeVariable.Origin origin,
            Scope outside) {
        return new Source(
                query.rel(), outside.with(range(name, alias, query.fields(), List.of(), origin)));
    }

    static RangeVariable range(
            String name,
            FromItem.@Nullable Alias alias,
            List<Field> columns,
            List<Field> hidden,
            RangeVariable.Origin origin) {
        if (alias != null && !alias.types().isEmpty()) {
            throw SqlError.unsupported("a column definition list");
        }
        return alias == null
                ? new RangeVariable(name, columns, hidden, origin)
                : new RangeVariable(
                        alias.name(),
                        BoundQuery.rename(
                                columns, alias.columns(), "table \"" + alias.name() + "\""),
                        hidden,
                        origin);
    }

    /// A side that an outer join pads, with a column that tells its rows from the padding.
    private static Source marked(Source side) {
        if (side.scope().ranges().stream().allMatch(range -> range.presence() != null)) {
            return side;
        }
        RelNode rel = Rels.extend(side.rel(), List.of(Rex.TRUE));
        return new Source(
                rel,
                side.scope()
                        .with(
                                Lists.map(
                                        side.scope().ranges(),
                                        range -> range.withPresence(Rels.lastColumn(rel))),
                                side.scope().columns()));
    }

    private Source join(
            Source first,
            FromItem.Join.Kind kind,
            FromItem rightItem,
            FromItem.Condition condition) {
        Source left =
                kind == FromItem.Join.Kind.RIGHT || kind == FromItem.Join.Kind.FULL
                        ? marked(first)
                        : first;
        BindContext.checkDepth(left.scope().ranges().size());
        Scope beside = left.scope().nested(Scope.Visibility.IF_LATERAL);
        Source second = item(rightItem, beside);
        Source right =
                kind == FromItem.Join.Kind.LEFT || kind == FromItem.Join.Kind.FULL
                        ? marked(second)
                        : second;
        List<RexNode> arguments = beside.argumentsOf(right.rel());
        if (RexTrees.containsAny(arguments, GroupBinder::isAggregate)) {
            Clause.plain("FROM clause of their own query level")
                    .require(Clause.Feature.AGGREGATES, 0);
        }
        int leftWidth = Rels.width(left.rel());
        UnaryOperator<RexNode> shift = value -> RexTrees.shift(value, leftWidth);
        List<RangeVariable> ranges = new ArrayList<>(left.scope().ranges());
        right.scope().ranges().forEach(range -> add(ranges, range.map(shift)));
        List<Field> leftColumns = left.scope().columns();
        List<Field> rightColumns = Lists.map(right.scope().columns(), field -> field.map(shift));
        List<Field> columns = Lists.concat(leftColumns, rightColumns);

        RexNode on =
                switch (condition) {
                    case FromItem.Condition.Cross _ -> Rex.TRUE;
                    case FromItem.Condition.On(var expression) -> {
                        Scope visible = left.scope().with(ranges, columns).lateral(false);
                        yield new ExpressionBinder(
                                        binding, visible, Clause.plain("JOIN conditions"))
                                .condition(expression, "JOIN/ON");
                    }
                    case FromItem.Condition.Natural _ -> {
                        List<String> common =
                                Lists.filter(
                                        Field.names(leftColumns),
                                        Field.names(rightColumns)::contains);
                        yield merge(common, condition, kind, leftColumns, rightColumns, columns);
                    }
                    case FromItem.Condition.Using(var names, var alias) -> {
                        RexNode equalities =
                                merge(
                                        Name.texts(names),
                                        condition,
                                        kind,
                                        leftColumns,
                                        rightColumns,
                                        columns);
                        if (alias != null) {
                            List<Field> named = List.copyOf(columns.subList(0, names.size()));
                            add(ranges, RangeVariable.of(alias, named));
                        }
                        yield equalities;
                    }
                };
        return new Source(
                joinRel(kind, left.rel(), right.rel(), arguments, on),
                left.scope().with(ranges, columns));
    }

    private static void add(List<RangeVariable> ranges, RangeVariable range) {
        if (!range.name().isEmpty()
                && ranges.stream().anyMatch(other -> other.name().equals(range.name()))) {
            throw SqlError.of(
                    SqlState.DUPLICATE_ALIAS,
                    "table name \"%s\" specified more than once",
                    range.name());
        }
        ranges.add(range);
    }

    /// Puts one column in front of `columns` in place of each pair, and gives the pairs' equality.
    private RexNode merge(
            List<String> names,
            FromItem.Condition condition,
            FromItem.Join.Kind kind,
            List<Field> leftColumns,
            List<Field> rightColumns,
            List<Field> columns) {
        List<RexNode> equalities = new ArrayList<>();
        List<Field> merged = new ArrayList<>();
        List<List<Field>> pairs = new ArrayList<>();
        for (String name : names) {
            if (Field.names(merged).contains(name)) {
                throw SqlError.of(
                        SqlState.DUPLICATE_COLUMN,
                        "column name \"%s\" appears more than once in USING clause",
                        name);
            }
            Field left = usingColumn(leftColumns, name, "left");
            Field right = usingColumn(rightColumns, name, "right");
            List<RexNode> pair =
                    binding.coercions.unify(List.of(left.value(), right.value()), "JOIN/USING");
            equalities.add(
                    new Comparisons(binding)
                            .compare(Comparison.EQUAL, left.value(), right.value(), 0));
            merged.add(mergedColumn(name, kind, left, right, pair));
            pairs.add(List.of(left, right));
            columns.removeAll(List.of(left, right));
        }
        BindTrace trace = binding.trace();
        if (trace != null) {
            trace.joinColumns.put(condition, pairs);
        }
        columns.addAll(0, merged);
        return Rex.and(equalities);
    }

    /// @param pair the values of `left` and `right` in their common type
    private static Field mergedColumn(
            String name, FromItem.Join.Kind kind, Field left, Field right, List<RexNode> pair) {
        return switch (kind) {
            case INNER ->
                    pair.get(0).equals(left.value()) || !pair.get(1).equals(right.value())
                            ? converted(left, pair.get(0))
                            : right;
            case LEFT -> converted(left, pair.get(0));
            case RIGHT -> converted(right, pair.get(1));
            case FULL -> {
                SqlType type = Rex.type(pair.get(0));
                yield Field.computed(name, Rex.coalesce(pair, type))
                        .from(new ColumnSource.Merged(List.of(left, right), type))
                        .withCollation(Collation.combine(left.collation(), right.collation()));
            }
        };
    }

    private static Field converted(Field side, RexNode value) {
        return value.equals(side.value())
                ? side
                : side.withValue(value)
                        .from(new ColumnSource.Merged(List.of(side), Rex.type(value)));
    }

    private Field usingColumn(List<Field> columns, String name, String side) {
        List<Field> found = Scope.named(columns, name);
        if (found.size() != 1) {
            throw found.isEmpty()
                    ? SqlError.of(
                            SqlState.UNDEFINED_COLUMN,
                            "column \"%s\" specified in USING clause does not exist in %s table",
                            name,
                            side)
                    : SqlError.of(
                            SqlState.AMBIGUOUS_COLUMN,
                            "common column name \"%s\" appears more than once in %s table",
                            name,
                            side);
        }
        binding.noteUse(found.getFirst());
        return found.getFirst();
    }

    private static RelNode joinRel(
            FromItem.Join.Kind kind,
            RelNode left,
            RelNode dependent,
            List<RexNode> arguments,
            RexNode on) {
        if (arguments.stream().anyMatch(RexTrees::readsColumns)) {
            if (kind == FromItem.Join.Kind.RIGHT || kind == FromItem.Join.Kind.FULL) {
                throw SqlError.of(
                                SqlState.INVALID_COLUMN_REFERENCE,
                                "invalid reference to FROM-clause entry")
                        .detail(
                                "The combining JOIN type must be INNER or LEFT for a LATERAL reference.");
            }
            return new LateralRel(JoinKind.valueOf(kind.name()), left, dependent, arguments, on);
        }
        RelNode right = Rels.substituteOuter(dependent, arguments);
        return kind == FromItem.Join.Kind.RIGHT
                ? Rels.rightJoin(left, right, on)
                : new JoinRel(JoinKind.valueOf(kind.name()), left, right, on);
    }
}
