package io.coppice.planner.algebra;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/// Turns long chains of comparisons, as query builders write them, into the IN lists that they amount to.
///
///     k = 1 OR k = 2 OR ...      =>   k IN (1, 2, ...)
///     k <> 1 AND k <> 2 AND ...  =>   NOT k IN (1, 2, ...)
final class ValueLists {
    private static final int MIN_LENGTH = 8;

    private record Subject(RexNode value, SqlType comparedWith) {}

    private ValueLists() {}

    /// `junction` is an AND or an OR.
    static RexNode gather(RexNode junction) {
        List<RexNode> terms = RexTrees.operands(junction);
        if (terms.size() < MIN_LENGTH) {
            return junction;
        }
        boolean any = junction.isA(SqlKind.OR);
        Map<Subject, List<RexNode>> chains =
                terms.stream()
                        .filter(term -> comparesWithConstant(term, any))
                        .collect(
                                Collectors.groupingBy(
                                        ValueLists::subjectOf,
                                        LinkedHashMap::new,
                                        Collectors.toList()));
        chains.values().removeIf(chain -> chain.size() < MIN_LENGTH);
        List<RexNode> gathered = new ArrayList<>();
        chains.forEach(
                (subject, chain) -> {
                    RexNode in =
                            Rex.in(
                                    subject.value(),
                                    Lists.map(chain, term -> RexTrees.operand(term, 1)));
                    gathered.add(any ? in : Rex.not(in));
                });
        return chains.isEmpty()
                ? junction
                : RexTrees.withOperands(
                        junction,
                        Lists.concat(
                                gathered,
                                Lists.except(
                                        terms,
                                        chains.values().stream().flatMap(List::stream).toList())));
    }

    private static boolean comparesWithConstant(RexNode term, boolean any) {
        return term.isA(any ? SqlKind.EQUALS : SqlKind.NOT_EQUALS)
                && RelProperties.restrictedColumn(term) >= 0
                && RexTrees.constant(RexTrees.operand(term, 1)) != null;
    }

    private static Subject subjectOf(RexNode term) {
        return new Subject(RexTrees.operand(term, 0), Rex.type(RexTrees.operand(term, 1)));
    }
}
