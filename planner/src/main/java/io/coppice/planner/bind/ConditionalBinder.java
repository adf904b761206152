package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.Expression;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/// Binds CASE, COALESCE, NULLIF, GREATEST and LEAST.
record ConditionalBinder(ExpressionBinder binder) {

    RexNode caseOf(Expression.Case choice) {
        RexNode operand =
                choice.operand() == null
                        ? null
                        : Rex.once(binder.coercions().known(binder.bind(choice.operand())));
        List<RexNode> conditions = new ArrayList<>();
        List<RexNode> results = new ArrayList<>();
        for (Expression.Case.When branch : choice.branches()) {
            Expression test = branch.condition();
            if (operand == null) {
                conditions.add(binder.condition(test, "CASE/WHEN"));
            } else {
                conditions.add(
                        binder.comparisons()
                                .compare(
                                        Comparison.EQUAL,
                                        operand,
                                        binder.bind(test),
                                        test.position()));
            }
            results.add(binder.bind(branch.result()));
        }
        // PostgreSQL gives ELSE the first say in the type.
        results.addFirst(
                choice.otherwise() == null
                        ? Rex.nullOf(SqlType.UNKNOWN)
                        : binder.bind(choice.otherwise()));
        List<RexNode> unified = binder.coercions().unify(results, "CASE");
        List<RexNode> operands = new ArrayList<>();
        for (int i = 0; i < conditions.size(); i++) {
            operands.addAll(List.of(conditions.get(i), unified.get(i + 1)));
        }
        return withoutSets(
                "CASE",
                Rex.caseOf(
                        Lists.append(operands, unified.getFirst()), Rex.type(unified.getFirst())));
    }

    private RexNode withoutSets(String construct, RexNode node) {
        for (RexNode call : RexTrees.find(List.of(node), RexTrees::returnsSet)) {
            Clause.plain(construct).require(Clause.Feature.SETS, binder.binding().positionOf(call));
        }
        return node;
    }

    RexNode choice(Expression.Choice choice) {
        List<RexNode> arguments = binder.bindAll(choice.arguments());
        if (choice.kind() == Expression.Choice.Kind.NULLIF) {
            if (arguments.size() != 2) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "NULLIF takes two arguments")
                        .at(choice.position());
            }
            List<RexNode> pair =
                    binder.comparisons()
                            .align(
                                    Comparison.EQUAL,
                                    arguments.get(0),
                                    arguments.get(1),
                                    choice.position());
            RexNode value =
                    Rex.once(Rex.relabel(pair.getFirst(), Rex.type(pair.getFirst()).base()));
            return Rex.ifElse(Rex.equal(value, pair.get(1)), Rex.nullOf(Rex.type(value)), value);
        }
        List<RexNode> unified = binder.coercions().unify(arguments, choice.kind().name());
        SqlType type = Rex.type(unified.getFirst());
        if (choice.kind() == Expression.Choice.Kind.COALESCE) {
            return withoutSets("COALESCE", Rex.coalesce(unified, type));
        }
        FunctionDefinition extreme =
                Functions.bySignature(ColumnNames.of(choice) + "(anyelement...)");
        String collation = binder.binding().collations.linguistic(arguments);
        if (collation == null) {
            return Rex.invoke(extreme, Lists.map(unified, binder.coercions()::sortKey), type);
        }
        List<RexNode> keys =
                Lists.map(unified, value -> binder.binding().collations.key(value, collation));
        return binder.binding().collations.fromKey(Rex.invoke(extreme, keys, SqlType.BYTEA), type);
    }
}
