package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.LockRel;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A subquery or a view's query that a FOR UPDATE clause reaches from outside. As in PostgreSQL, one with a LIMIT or a
/// clause of its own locks the rows that it gives. Any other hands up what finds them, so that only the rows that the
/// outer query keeps are locked.
///
/// @param locks what it hands up, by the places of the columns that follow its own
record LockedSubquery(BoundQuery rows, List<Field> locators, List<LockRel.Lock> locks) {
    /// No statement can write it.
    static final String LOCATOR = "\0";

    static LockedSubquery bind(QueryBinder binder, Query query, List<Query.Locking> outer) {
        if (outer.isEmpty() || query.body() instanceof Query.Values) {
            return new LockedSubquery(binder.bind(query), List.of(), List.of());
        }
        List<Query.Locking> clauses =
                Lists.map(
                        outer,
                        clause ->
                                new Query.Locking(clause.strength(), List.of(), clause.waiting()));
        Query locking =
                new Query(
                        query.with(),
                        query.body(),
                        query.orderBy(),
                        query.limit(),
                        Lists.concat(query.locking(), clauses));
        List<LockRel.Lock> locks = new ArrayList<>();
        if (query.locking().isEmpty() && query.limit().equals(Query.Limit.NONE)) {
            binder.binding().deferredLocks.put(locking, locks);
        }
        BoundQuery all = binder.bind(locking);
        List<Field> locators = Scope.named(all.fields(), LOCATOR);
        List<Field> shown = all.fields().subList(0, all.fields().size() - locators.size());
        return new LockedSubquery(new BoundQuery(all.rel(), shown), locators, locks);
    }

    RangeVariable range(String name, FromItem.@Nullable Alias alias, List<Field> columns) {
        return FromBinder.range(name, alias, columns, locators, new RangeVariable.Subquery(locks));
    }
}
