package io.coppice.planner.bind;

import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.WriteAction;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.WriteRel;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// The FOR UPDATE clauses of one SELECT.
final class RowLocking {
    private final List<Query.Locking> clauses;
    private final List<Lock> locks = new ArrayList<>();

    private record Lock(RowOrigin row, Query.Locking clause) {}

    /// Adds to `columns` what finds each locked row again.
    RowLocking(
            BindContext binding, List<Query.Locking> clauses, Scope scope, List<RexNode> columns) {
        this.clauses = clauses;
        for (Query.Locking clause : clauses) {
            for (Name name : clause.tables()) {
                if (scope.ranges().stream().noneMatch(range -> range.name().equals(name.text()))) {
                    throw SqlError.of(
                                    SqlState.UNDEFINED_TABLE,
                                    "relation \"%s\" in %s clause not found in FROM clause",
                                    name,
                                    nameOf(clause))
                            .at(name.position());
                }
            }
            for (RangeVariable range : scope.ranges()) {
                boolean named = Name.texts(clause.tables()).contains(range.name());
                if (!named && !clause.tables().isEmpty()) {
                    continue;
                }
                if (range.origin() instanceof RangeVariable.StoredRows rows) {
                    binding.noteWrite();
                    binding.need(rows.table().oid(), Privilege.UPDATE, Set.of());
                    locks.add(new Lock(RowOrigin.of(range, columns), clause));
                } else if (named || range.origin() == RangeVariable.Derived.QUERY) {
                    throw SqlError.unsupported(
                                    "%s of a view, a subquery or a function", nameOf(clause))
                            .hint(
                                    "Put the clause in the query that reads the table, or name the tables with OF.");
                }
            }
        }
    }

    static String nameOf(Query.Locking clause) {
        return "FOR " + clause.strength().name().replace('_', ' ');
    }

    void refuseWith(boolean present, String feature) {
        if (present && !clauses.isEmpty()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "%s is not allowed with %s",
                    nameOf(clauses.getFirst()),
                    feature);
        }
    }

    /// Locks the rows of a finished query. Under a LIMIT they are locked in order until there are enough,
    /// so a row that is skipped does not count.
    RelNode apply(RelNode query) {
        if (locks.isEmpty()) {
            return query;
        }
        if (!(query instanceof SortRel sort)) {
            return lock(query, null);
        }
        boolean counted =
                locks.size() == 1
                        && sort.limits()
                        && !sort.withTies
                        && RexTrees.isExecutable(sort.end());
        return sort.over(
                lock(
                        SortRel.sorted(sort.input(), sort.keys),
                        counted ? EngineExpressions.lower(sort.end()) : null),
                column -> column);
    }

    private RelNode lock(RelNode input, @Nullable Expr limit) {
        RelNode rel = input;
        for (Lock lock : locks) {
            Table table = lock.row().table();
            WriteAction.RowLock strength =
                    WriteAction.RowLock.valueOf(lock.clause().strength().name());
            WriteAction.Waiting waiting =
                    WriteAction.Waiting.valueOf(lock.clause().waiting().name());
            WriteRel.ActionMaker action =
                    (place, outputs) ->
                            new WriteAction.LockRows(
                                    table.ref(),
                                    lock.row().locator(place),
                                    strength,
                                    waiting,
                                    limit,
                                    outputs);
            rel = lock.row().write(rel, action);
        }
        return rel;
    }
}
