package io.coppice.engine.expr;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The results of a CASE that are all constant strings, as a dictionary in which a row's code is its branch.
final class ConstantChoice {
    private final BytesVector labels;
    private final Dictionary dictionary;
    private final VectorBuffer buffer = new VectorBuffer();
    private int[] codes = {};

    private ConstantChoice(SqlType type, List<Expr> results) {
        VectorBuilder values = VectorBuilder.of(type);
        results.forEach(result -> values.append(((Expr.Constant) result).value()));
        labels = (BytesVector) values.build();
        dictionary = new Dictionary(labels.withoutNulls(), results.size());
    }

    static @Nullable ConstantChoice of(Expr.Case choice) {
        List<Expr> results =
                Lists.concat(
                        Lists.map(choice.branches(), Expr.When::result),
                        List.of(choice.otherwise()));
        return choice.type().representation() == Representation.BYTES
                        && results.stream().allMatch(Expr.Constant.class::isInstance)
                ? new ConstantChoice(choice.type(), results)
                : null;
    }

    void start(int count) {
        codes = buffer.starts(count);
    }

    void add(int branch, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            codes[rows[i]] = branch;
        }
    }

    Vector finish(int count) {
        return buffer.coded(labels, dictionary, codes, count);
    }
}
