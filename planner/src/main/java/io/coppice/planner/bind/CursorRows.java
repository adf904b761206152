package io.coppice.planner.bind;

import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Name;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// WHERE CURRENT OF. A cursor's query has further columns that lead back to the stored rows, and the
/// session gives their values at the cursor's position to the statement that names it.
public record CursorRows(BindContext binding) {
    /// The `columnId` of the further columns.
    private static final int FURTHER = Integer.MIN_VALUE;

    /// The further columns for each table, in this order. Their `tableOid` names it.
    public enum Part {
        ROW_ID,
        PARTITION,
        KEY
    }

    public static boolean isShown(ResultColumn column) {
        return column.columnId() != FURTHER;
    }

    /// The further columns of a query: for the tables that it locks, or else for the only one that it reads.
    static List<Field> addresses(List<RangeVariable> read, List<RangeVariable> locked) {
        List<Field> fields = new ArrayList<>();
        for (RangeVariable range : locked.isEmpty() && read.size() == 1 ? read : locked) {
            if (range.origin() instanceof RangeVariable.StoredRows rows) {
                for (Part part : Part.values()) {
                    fields.add(
                            new Field(
                                    part.name(),
                                    valueOf(part, range),
                                    rows.table().oid(),
                                    FURTHER));
                }
            }
        }
        return fields;
    }

    private static RexNode valueOf(Part part, RangeVariable range) {
        RangeVariable.StoredRows rows = (RangeVariable.StoredRows) range.origin();
        int key = RowOrigin.keyPosition(rows.table());
        return switch (part) {
            case ROW_ID -> rows.rowId();
            case PARTITION -> rows.partition();
            case KEY -> key < 0 ? Rex.TRUE : range.columns().get(key).value();
        };
    }

    /// Those of the rows that a cursor is on.
    ///
    /// @param assigned the ids of the columns that the statement sets
    RelNode current(
            RelNode rows,
            @Nullable Name cursor,
            TargetTable target,
            RangeVariable stored,
            Collection<Integer> assigned) {
        if (cursor == null) {
            return rows;
        }
        if (target.view() != null || binding.trace() != null) {
            throw SqlError.unsupported(
                    "WHERE CURRENT OF %s", target.view() != null ? "on a view" : "in a definition");
        }
        Table table = target.table();
        int key = RowOrigin.keyPosition(table);
        boolean moves = mayMove(table, Lists.map(assigned, id -> table.column(id).name()));
        List<RexNode> terms = new ArrayList<>();
        for (Part part : Part.values()) {
            RexNode value = valueOf(part, stored);
            RexNode wanted =
                    Rex.invoke(
                            Functions.bySignature("cursor_address(text,oid,int4,bool,anyelement)"),
                            List.of(
                                    nameOf(cursor),
                                    Rex.constant(SqlType.OID, table.oid()),
                                    Rex.int4(part.ordinal()),
                                    Rex.bool(moves),
                                    Rex.nullOf(Rex.type(value))),
                            Rex.type(value));
            if (part != Part.KEY || (key >= 0 && table.columns().get(key).notNull())) {
                terms.add(Rex.equal(value, wanted));
            } else if (key >= 0) {
                terms.add(Rex.notDistinct(value, wanted));
            }
        }
        return Rels.filter(rows, Rex.and(terms));
    }

    /// In PL/pgSQL, a variable may hold it.
    private RexNode nameOf(Name cursor) {
        Expression variable =
                binding.procedural == null
                        ? null
                        : binding.procedural.meaningOf(List.of(cursor.text()), 0, false);
        RexNode held =
                variable instanceof Expression.Parameter parameter
                        ? binding.parameter(parameter, Scope.EMPTY)
                        : null;
        return held != null && Rex.type(held).kind() == TypeKind.REFCURSOR
                ? binding.coercions.cast(held, SqlType.TEXT, 0)
                : Rex.text(cursor.text());
    }

    private boolean mayMove(Table table, List<String> assigned) {
        return Lists.any(
                binding.context.catalog().withPartitions(table),
                part ->
                        Lists.any(
                                routingColumns(part),
                                id -> assigned.contains(part.column(id).name())));
    }

    private static List<Integer> routingColumns(Table table) {
        return Lists.concat(
                table.distribution() instanceof Distribution.Hashed hashed
                        ? List.of(hashed.columnId())
                        : List.<Integer>of(),
                table.partitioning() == null ? List.of() : table.partitioning().inputIds());
    }
}
