package io.coppice.planner.bind;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.CompositeType;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.ColumnTarget;
import io.coppice.sql.ast.Name;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/// Binds the assignment of a part of a column: a field, an element, or one of those inside another.
record PartBinder(ExpressionBinder expressions) {
    /// `whole`, with `value` at the target's path. If the column is of a domain, it is yet to be converted to that.
    RexNode assign(RexNode whole, ColumnTarget target, RexNode value) {
        return replace(whole, target.column().text(), target.path(), value);
    }

    /// The error for DEFAULT as the value of a part.
    static SqlError noDefault(ColumnTarget target) {
        String part =
                target.path().getFirst() instanceof ColumnTarget.Attribute
                        ? "a subfield"
                        : "an array element";
        return SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "cannot set %s to DEFAULT", part)
                .at(target.column().position());
    }

    private RexNode replace(
            RexNode whole, String name, List<ColumnTarget.Step> path, RexNode value) {
        if (path.isEmpty()) {
            return value;
        }
        List<ColumnTarget.Step> rest = path.subList(1, path.size());
        return switch (path.getFirst()) {
            case ColumnTarget.Attribute(var field) -> replaceField(whole, name, field, rest, value);
            case ColumnTarget.Slices(var ranges) -> {
                // A slice is an array, so a step beyond it fails.
                RexNode slice = replace(whole, name, rest, value);
                yield new ContainerBinder(expressions).assignSlice(name, whole, ranges, slice);
            }
            case ColumnTarget.Subscripts(var indexes) -> {
                ContainerBinder containers = new ContainerBinder(expressions);
                RexNode element =
                        rest.isEmpty()
                                ? value
                                : replace(containers.element(whole, indexes), name, rest, value);
                yield containers.assign(name, whole, indexes, element);
            }
        };
    }

    private RexNode replaceField(
            RexNode row, String column, Name field, List<ColumnTarget.Step> rest, RexNode value) {
        CompositeType type = CompositeType.fieldsOf(Rex.type(row));
        String refusal = "cannot assign to field \"%s\" of column \"%s\" because ";
        if (type == null) {
            throw SqlError.of(
                            SqlState.DATATYPE_MISMATCH,
                            refusal + "its type %s is not a composite type",
                            field,
                            column,
                            Rex.type(row).displayName())
                    .at(field.position());
        }
        int place = type.names().indexOf(field.text());
        if (place < 0) {
            throw SqlError.of(
                            SqlState.UNDEFINED_COLUMN,
                            refusal + "there is no such column in data type %s",
                            field,
                            column,
                            type)
                    .at(field.position());
        }
        List<RexNode> fields = RowValues.fields(row, type);
        RexNode replaced = replace(fields.get(place), field.text(), rest, value);
        fields.set(
                place,
                expressions
                        .coercions()
                        .assign(replaced, "subfield", field.text(), type.parts().get(place)));
        return RowValues.of(type, fields);
    }
}
