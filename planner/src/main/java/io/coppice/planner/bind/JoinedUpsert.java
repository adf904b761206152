package io.coppice.planner.bind;

import io.coppice.catalog.model.Index;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.sql.ast.FromItem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// ON CONFLICT DO UPDATE as a join with the table, for a clause that a datanode cannot compute from the
/// two rows alone. A row that has appeared since the join's snapshot restarts the statement.
///
/// @param rowByRow whether it runs once for each proposed row, so that the join misses what the earlier runs have done
record JoinedUpsert(
        WriteBinder statement,
        TargetTable target,
        FromItem.Table item,
        List<Index> arbiters,
        boolean rowByRow) {
    private static final Expr SKIP = EngineExpressions.lower(Rex.FALSE);
    private static final Expr RESTART =
            new Expr.Raise(
                    SqlError.of(
                                    SqlState.RESTART_STATEMENT,
                                    "could not serialize access due to concurrent update")
                            .report(),
                    SqlType.BOOL);

    static boolean isNeededFor(List<RexNode> expressions) {
        return RexTrees.containsAny(expressions, JoinedUpsert::needsJoin);
    }

    private static boolean needsJoin(RexNode part) {
        return switch (RexTrees.callKind(part)) {
            case CallKind.Subquery(var kind, var query) ->
                    kind == CallKind.Subquery.Kind.ANY
                            || !RexTrees.operands(part).isEmpty()
                            || Rels.containsDeep(query, SharedRel.class::isInstance);
            case CallKind.Once _ -> true;
            case null, default -> RexTrees.callsSession(part) && !RexTrees.isInvariant(part);
        };
    }

    private static boolean readsWith(RexNode part) {
        return RexTrees.callKind(part) instanceof CallKind.Subquery subquery
                && Rels.containsDeep(subquery.query(), SharedRel.class::isInstance);
    }

    /// The expressions read the stored row's columns, then the proposed row's.
    RelNode insert(RelNode rows, Map<Integer, RexNode> assignments, RexNode condition) {
        FromBinder.Source table =
                new FromBinder(statement.binding())
                        .table(target.table(), item, statement.outside());
        RangeVariable stored = table.scope().ranges().getFirst();
        RangeVariable proposed = target.range("", Rels.width(table.rel()));
        boolean skips = !condition.equals(Rex.TRUE);
        RelNode given = target.checked(rows);
        RelNode numbered =
                Rels.rightJoin(
                        table.rel(),
                        skips
                                ? WindowRel.numbering(
                                        given, WindowCall.Kind.ROW_NUMBER, List.of(), List.of())
                                : given,
                        conflicts(stored, proposed));
        RelNode joined = Rels.trim(numbered, Rels.width(table.rel()) + Rels.width(given));
        SqlError twice =
                SqlError.of(
                        SqlState.CARDINALITY_VIOLATION,
                        "ON CONFLICT DO UPDATE command cannot affect row a second time");
        SharedQuery paired =
                new SharedQuery(
                        target.table().name(),
                        skips
                                ? RowOrigin.rankedFromLast(numbered, stored)
                                : RowOrigin.onceEach(joined, stored, twice),
                        true);
        RexNode isNew = Rex.isNull(((RangeVariable.StoredRows) stored.origin()).rowId());

        List<RexNode> both = Field.values(Lists.concat(stored.columns(), proposed.columns()));
        Map<Integer, RexNode> values = new LinkedHashMap<>(assignments);
        values.replaceAll((_, value) -> RexTrees.substitute(value, both));
        RexNode chosen = RexTrees.substitute(condition, both);
        RelNode existing = Rels.filter(paired.read(), Rex.not(isNew));
        RelNode passedOver = null;
        if (skips) {
            // A row may be proposed again for as long as nothing has changed it.
            RexNode isLast = Rex.equal(Rels.lastColumn(paired.read()), Rex.int8(1));
            chosen =
                    Rex.ifElse(
                            chosen,
                            Rex.ifElse(isLast, Rex.TRUE, Rex.raise(twice, SqlType.BOOL)),
                            Rex.FALSE);
            existing = target.policies().judgedInConflict(existing, stored);
            if (rowByRow) {
                SharedQuery judged =
                        new SharedQuery(
                                target.table().name(),
                                Rels.project(
                                        existing, Lists.append(Rels.columns(existing), chosen)),
                                true);
                existing = judged.read();
                chosen = Rels.lastColumn(existing);
                passedOver = Rels.filter(judged.read(), Rex.and(List.of(isLast, Rex.not(chosen))));
            }
        }
        RelNode old =
                Rels.trim(
                        target.policies().updatedInConflict(Rels.filter(existing, chosen), stored),
                        Rels.width(joined));
        List<RexNode> further =
                Rels.columns(joined)
                        .subList(
                                Rels.width(table.rel()) + proposed.columns().size(),
                                Rels.width(joined));
        // PostgreSQL runs a WITH query that only SET reads after the row is chosen, and then leaves
        // the row to it.
        boolean readsWith =
                RexTrees.containsAny(List.copyOf(values.values()), JoinedUpsert::readsWith);
        RelNode updated = (readsWith ? target : target.onceEach(twice)).update(old, stored, values);
        List<RexNode> outputs = Field.values(target.range("", Rels.width(joined)).columns());
        outputs.addAll(further);
        outputs.addAll(List.of(Rels.lastColumn(updated), Rex.TRUE));
        outputs.addAll(Field.values(stored.columns()));
        List<RexNode> newRow = Lists.concat(Field.values(proposed.columns()), further);
        List<RelNode> writes =
                List.of(
                        Rels.project(updated, outputs),
                        insertOr(RESTART, Rels.project(Rels.filter(paired.read(), isNew), newRow)));
        // Only its shard knows whether an earlier run has changed the row, which is an error
        // whatever the condition says.
        return Rels.unionAll(
                passedOver == null
                        ? writes
                        : Lists.append(writes, insertOr(SKIP, Rels.project(passedOver, newRow))));
    }

    private RexNode conflicts(RangeVariable stored, RangeVariable proposed) {
        return Rex.or(Lists.map(arbiters, index -> matchesOn(index, stored, proposed)));
    }

    private RexNode matchesOn(Index index, RangeVariable stored, RangeVariable proposed) {
        List<RexNode> terms = Lists.map(index.keys(), key -> sameKey(key, stored, proposed, index));
        if (index.predicate() != null) {
            terms.addAll(
                    List.of(
                            target.over(stored, index.predicate()),
                            target.over(proposed, index.predicate())));
        }
        return Rex.and(terms);
    }

    private RexNode sameKey(
            Index.Key key, RangeVariable stored, RangeVariable proposed, Index index) {
        return index.uniqueness() == Index.Uniqueness.NULLS_NOT_DISTINCT
                ? Rex.notDistinct(
                        target.over(stored, key.expression()),
                        target.over(proposed, key.expression()))
                : Rex.equal(
                        target.over(stored, key.expression()),
                        target.over(proposed, key.expression()));
    }

    /// @param onConflict is computed for a row that meets a stored one, and is never true
    private RelNode insertOr(Expr onConflict, RelNode rows) {
        List<Expr> unchanged =
                Lists.map(Field.values(target.range("", 0).columns()), EngineExpressions::lower);
        WriteAction.OnConflict clause =
                target.onConflict(
                        Lists.map(arbiters, Index::oid),
                        new WriteAction.DoUpdate(onConflict, unchanged, List.of(), List.of()));
        return target.insert(rows, List.of(), _ -> clause);
    }
}
