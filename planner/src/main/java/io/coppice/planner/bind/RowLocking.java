package io.coppice.planner.bind;

import io.coppice.catalog.model.Policy;
import io.coppice.catalog.model.Privilege;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.WriteAction;
import io.coppice.planner.algebra.LockRel;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SortRel;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// The FOR UPDATE clauses of one SELECT.
final class RowLocking {
    private final List<Query.Locking> clauses;
    private final Map<RangeVariable, LockRel.Lock> locks = new LinkedHashMap<>();

    /// Those that its subqueries have left to it.
    private final List<LockRel.Lock> inherited = new ArrayList<>();

    /// Adds to `columns` what finds each locked row again.
    RowLocking(
            BindContext binding, List<Query.Locking> clauses, Scope scope, List<RexNode> columns) {
        this.clauses = clauses;
        refuseWith(
                !clauses.isEmpty() && RexTrees.containsAny(columns, RexTrees::returnsSet),
                "set-returning functions in the target list");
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
                if (!covers(clause, range.name())) {
                    continue;
                }
                if (range.origin() instanceof RangeVariable.StoredRows rows) {
                    if (rows.table().isMaterializedView()) {
                        throw SqlError.of(
                                SqlState.WRONG_OBJECT_TYPE,
                                "cannot lock rows in materialized view \"%s\"",
                                rows.table().name());
                    }
                    binding.noteWrite();
                    binding.need(rows.table().oid(), Privilege.UPDATE, Set.of());
                    locks.merge(
                            range,
                            lockOf(RowOrigin.of(range, columns), clause),
                            RowLocking::combined);
                } else if (range.origin() == RangeVariable.Derived.JOIN) {
                    throw SqlError.unsupported("%s of a join that has an alias", nameOf(clause));
                } else if (range.origin() == RangeVariable.Derived.SYSTEM_CATALOG) {
                    throw SqlError.unsupported("%s of a system catalog", nameOf(clause))
                            .hint(
                                    "Use LOCK TABLE or an advisory lock, or name the other tables with OF.");
                } else if (!clause.tables().isEmpty()
                        && !(range.origin() instanceof RangeVariable.Subquery)) {
                    throw SqlError.unsupported("%s of a function or a WITH query", nameOf(clause));
                }
            }
        }
        for (RangeVariable range : scope.ranges()) {
            if (range.origin() instanceof RangeVariable.Subquery(var left)) {
                IntUnaryOperator place = i -> Lists.intern(columns, range.hidden().get(i).value());
                left.forEach(lock -> inherited.add(lock.renumbered(place)));
            }
        }
    }

    /// The rows that are left once the UPDATE policies of the tables to be locked have had their say.
    static FromBinder.Source lockable(
            BindContext binding, List<Query.Locking> clauses, FromBinder.Source from) {
        RelNode rows = from.rel();
        for (RangeVariable range : from.scope().ranges()) {
            boolean locked = Lists.any(clauses, clause -> covers(clause, range.name()));
            if (!locked || !(range.origin() instanceof RangeVariable.StoredRows stored)) {
                continue;
            }
            PolicyBinder policies =
                    PolicyBinder.of(binding, stored.table(), binding.innermostView());
            if (policies != null) {
                if (RelProperties.mayBePadding(from.rel(), RexTrees.columnIndex(stored.rowId()))) {
                    throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "%s cannot be applied to the nullable side of an outer join",
                            nameOf(clauses.getFirst()));
                }
                rows = policies.filter(rows, range, List.of(Policy.Command.UPDATE));
            }
        }
        return new FromBinder.Source(rows, from.scope());
    }

    static boolean covers(Query.Locking clause, String range) {
        return clause.tables().isEmpty() || Name.texts(clause.tables()).contains(range);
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

    /// The items of FROM whose rows it locks.
    List<RangeVariable> ranges() {
        return List.copyOf(locks.keySet());
    }

    /// Moves the locks to `outer`, and returns the columns that they read.
    List<Field> defer(List<RexNode> columns, List<LockRel.Lock> outer) {
        List<RexNode> read = new ArrayList<>();
        all().forEach(lock -> outer.add(lock.renumbered(i -> Lists.intern(read, columns.get(i)))));
        locks.clear();
        inherited.clear();
        return Lists.map(read, value -> Field.computed(LockedSubquery.LOCATOR, value));
    }

    private List<LockRel.Lock> all() {
        return Lists.concat(List.copyOf(locks.values()), inherited);
    }

    /// Locks the rows of a finished query. Under a LIMIT they are locked in order until there are enough,
    /// so a row that is skipped does not count.
    RelNode apply(RelNode query) {
        List<LockRel.Lock> all = all();
        if (all.isEmpty()) {
            return query;
        }
        if (!(query instanceof SortRel sort)) {
            return new LockRel(query, all, List.of(), SortRel.NONE, false);
        }
        // A count that may differ each time cannot be computed a second time here.
        RexNode limit = RexTrees.isVolatile(sort.end()) ? SortRel.NONE : sort.end();
        return sort.over(
                new LockRel(sort.input(), all, sort.keys, limit, sort.withTies), column -> column);
    }

    private static LockRel.Lock lockOf(RowOrigin row, Query.Locking clause) {
        return new LockRel.Lock(
                row.table(),
                row.key(),
                row.locator(null),
                WriteAction.RowLock.valueOf(clause.strength().name()),
                WriteAction.Waiting.valueOf(clause.waiting().name()));
    }

    /// Of two clauses for one table, the stronger lock and the lesser patience count.
    private static LockRel.Lock combined(LockRel.Lock one, LockRel.Lock other) {
        return new LockRel.Lock(
                one.table(),
                one.key(),
                one.row(),
                Collections.max(List.of(one.strength(), other.strength())),
                other.waiting() == WriteAction.Waiting.NOWAIT
                                || one.waiting() == WriteAction.Waiting.WAIT
                        ? other.waiting()
                        : one.waiting());
    }
}
