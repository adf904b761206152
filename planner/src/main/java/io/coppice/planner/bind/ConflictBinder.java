package io.coppice.planner.bind;

import io.coppice.catalog.model.CascadeTriggers;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Plannable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Binds ON CONFLICT.
record ConflictBinder(
        WriteBinder statement,
        TargetTable target,
        FromItem.Table item,
        Plannable.OnConflict clause) {

    /// Inserts or updates, and gives the rows as stored.
    RelNode insert(RelNode rows, boolean rowByRow) {
        List<Index> indexes = arbiters();
        boolean takesAll =
                clause.keys().isEmpty()
                        && clause.constraint() == null
                        && clause.assignments().isEmpty();
        Stream<Index> inTheWay =
                takesAll
                        ? statement
                                .binding()
                                .context
                                .catalog()
                                .withPartitions(target.table())
                                .stream()
                                .flatMap(table -> table.indexes().stream())
                        : indexes.stream();
        if (inTheWay.anyMatch(Index::isExclusion)) {
            throw SqlError.unsupported("ON CONFLICT with an exclusion constraint")
                    .hint("Name the columns of a unique key.");
        }
        if (Lists.any(
                takesAll ? target.table().indexes() : indexes,
                index -> index.deferral().isDeferrable())) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "ON CONFLICT does not support deferrable unique constraints/exclusion constraints as arbiters");
        }
        List<Long> arbiters = Lists.map(indexes, Index::oid);
        if (clause.assignments().isEmpty()) {
            return target.insert(rows, List.of(), _ -> target.onConflict(arbiters, null));
        }
        if (clause.keys().isEmpty() && clause.constraint() == null) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "ON CONFLICT DO UPDATE requires inference specification or constraint name")
                    .hint("For example, ON CONFLICT (column_name).")
                    .at(clause.position());
        }
        RangeVariable stored = target.range(WriteBinder.nameOf(item), 0);
        RangeVariable existing = statement.traced(item, target.visible(stored));
        RangeVariable proposed =
                statement
                        .traced(
                                item,
                                target.visible(
                                        target.range(stored.name(), stored.columns().size())))
                        .named("excluded", RangeVariable.Derived.OTHER);
        ExpressionBinder expressions =
                new ExpressionBinder(
                        statement.binding(),
                        statement
                                .outside()
                                .with(
                                        List.of(existing, proposed),
                                        Lists.concat(existing.columns(), proposed.columns())),
                        Clause.plain("UPDATE"));
        Map<Integer, RexNode> assignments =
                new AssignmentBinder(target, stored, expressions).bind(clause.assignments());
        RexNode condition =
                clause.where() == null ? Rex.TRUE : expressions.condition(clause.where(), "WHERE");
        List<RexNode> newRow = target.updated(stored.columns(), assignments);
        boolean checksNeedSession =
                Lists.any(
                        target.table().constraints(Constraint.Check.class),
                        check -> RoutineCalls.isCalledIn(check.condition().bound()));
        if (checksNeedSession
                || target.hasTriggers()
                || new CascadeTriggers(statement.binding().context.catalog())
                        .areReachedFrom(target.table(), false, assignments.keySet())
                || target.policies().apply()
                || JoinedUpsert.isNeededFor(Lists.append(newRow, condition))) {
            return new JoinedUpsert(statement, target, item, arbiters(), rowByRow)
                    .insert(rows, assignments, condition);
        }
        List<Integer> assigned = List.copyOf(assignments.keySet());
        List<PlanNode.Check.Rule> rules = target.rules(Lists.range(0, newRow.size()), assigned);
        return target.insert(
                rows,
                Lists.append(newRow, condition),
                values ->
                        target.onConflict(
                                arbiters,
                                new WriteAction.DoUpdate(
                                        values.getLast(),
                                        List.copyOf(values.subList(0, newRow.size())),
                                        assigned,
                                        rules)));
    }

    private List<Index> arbiters() {
        Table table = target.table();
        if (clause.constraint() != null) {
            Constraint constraint =
                    table.findConstraint(clause.constraint())
                            .orElseThrow(() -> noSuchConstraint(table));
            if (!(constraint instanceof Constraint.Key key)) {
                throw SqlError.of(
                        SqlState.WRONG_OBJECT_TYPE,
                        "constraint in ON CONFLICT clause has no associated index");
            }
            if (table.index(key.index()).incomplete()) {
                throw noArbiter();
            }
            target.need(
                    Privilege.SELECT,
                    Lists.map(table.index(key.index()).columnsRead(), table::column));
            return List.of(table.index(key.index()));
        }
        if (clause.keys().isEmpty()) {
            return List.of();
        }
        RangeVariable row = target.range(WriteBinder.nameOf(item), 0);
        ExpressionBinder expressions =
                new ExpressionBinder(
                        statement.binding(),
                        Scope.EMPTY.with(statement.traced(item, target.visible(row))),
                        Clause.of("index expressions"));
        Set<RexNode> keys =
                Set.copyOf(
                        Lists.map(expressions.bindAll(clause.keys()), ConflictBinder::comparable));
        List<RexNode> given =
                clause.keyPredicate() == null
                        ? List.of()
                        : termsOf(expressions.condition(clause.keyPredicate(), "WHERE"));
        List<Index> found =
                Lists.filter(
                        table.completeIndexes(),
                        index ->
                                index.isDeclaredUnique()
                                        && keys.equals(keysOver(row, index))
                                        && impliesPredicate(row, given, index));
        // A dump defines a function before the key that its body relies on.
        if (found.isEmpty() && statement.binding().trace() == null) {
            throw noArbiter();
        }
        return found;
    }

    private Set<RexNode> keysOver(RangeVariable row, Index index) {
        return Set.copyOf(
                Lists.map(index.keys(), key -> comparable(target.over(row, key.expression()))));
    }

    private boolean impliesPredicate(RangeVariable row, List<RexNode> given, Index index) {
        return index.predicate() == null
                || given.containsAll(termsOf(target.over(row, index.predicate())));
    }

    private static List<RexNode> termsOf(RexNode condition) {
        return Lists.map(Simplifier.conjuncts(condition), ConflictBinder::asText);
    }

    private static RexNode comparable(RexNode key) {
        return asText(Simplifier.simplify(key));
    }

    /// Frameworks repeat an index as the catalog prints it, with casts from `varchar` that its author did not write.
    private static RexNode asText(RexNode node) {
        if (RexTrees.constant(node) instanceof Expr.Constant(var type, var value)
                && isString(type)) {
            return Rex.constant(SqlType.TEXT, value);
        }
        RexNode changed = RexTrees.mapOperands(node, ConflictBinder::asText);
        boolean onlyRelabels =
                RexTrees.callKind(changed) instanceof CallKind.Relabel
                        && isString(Rex.type(changed))
                        && isString(Rex.type(RexTrees.operand(changed, 0)));
        return onlyRelabels ? RexTrees.operand(changed, 0) : changed;
    }

    private static boolean isString(SqlType type) {
        return type.kind() == TypeKind.TEXT || type.kind() == TypeKind.VARCHAR;
    }

    private SqlError noSuchConstraint(Table table) {
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT,
                "constraint \"%s\" for table \"%s\" does not exist",
                clause.constraint(),
                table.name());
    }

    private static SqlError noArbiter() {
        return SqlError.of(
                SqlState.INVALID_COLUMN_REFERENCE,
                "there is no unique or exclusion constraint matching the ON CONFLICT specification");
    }
}
