package io.coppice.catalog.model;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How one key of an exclusion constraint compares two rows. They conflict if this holds for each key.
///
/// @param call the operator over any two values of the key's type; null for `=` and `<>`
@Stored(fields = "operator call")
public record Exclusion(String operator, @Nullable Expr call) {
    public static final String EQUAL = "=";
    public static final String OVERLAPS = "&&";

    public boolean isEquality() {
        return operator.equals(EQUAL);
    }

    public boolean holds(SqlType type, Object left, Object right) {
        if (!(call instanceof Expr.Call(var signature, _, var result))) {
            return (type.compare(left, right) == 0) == isEquality();
        }
        List<Expr> operands =
                List.of(new Expr.Constant(type, left), new Expr.Constant(type, right));
        return Boolean.TRUE.equals(Bindings.NONE.value(new Expr.Call(signature, operands, result)));
    }
}
