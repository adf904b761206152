package io.coppice.engine.prune;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Asks a scan for the text of some JSON fields, which it may have without reading their documents. A batch that
/// answers has one more column for each field, and nulls in the columns that are not `needed`.
///
/// @param expressions a projection of the scan, over such batches
public record FieldReads(List<JsonField> fields, BitSet needed, List<Expr> expressions) {
    /// Null if the projection asks for no field.
    ///
    /// @param width how many columns the scan gives
    public static @Nullable FieldReads of(List<Expr> projection, int width) {
        List<JsonField> fields = new ArrayList<>();
        List<Expr> expressions =
                Lists.map(
                        projection, each -> each.isDeep() ? each : overFields(each, width, fields));
        BitSet needed = new BitSet();
        expressions.forEach(expression -> needed.or(expression.columns()));
        return fields.isEmpty() ? null : new FieldReads(fields, needed, expressions);
    }

    private static Expr overFields(Expr part, int width, List<JsonField> fields) {
        JsonField field = JsonField.ofText(part);
        return field == null
                ? part.mapChildren(child -> overFields(child, width, fields))
                : new Expr.Column(width + Lists.intern(fields, field), part.type());
    }
}
