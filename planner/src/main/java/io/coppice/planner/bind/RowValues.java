package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/// Builds the values of composite types, and takes them apart.
final class RowValues {
    private static final String CONSTRUCTOR = "named_row(_text,any...)";

    private RowValues() {}

    /// The fields must have the types of the attributes.
    static RexNode of(CompositeType type, List<RexNode> fields) {
        SqlArray names = SqlArray.of(SqlType.TEXT, Lists.map(type.names(), name -> Bytes.of(name)));
        RexNode labels = Rex.constant(SqlType.arrayOf(SqlType.TEXT), names);
        return Rex.invoke(
                Functions.bySignature(CONSTRUCTOR), Lists.concat(List.of(labels), fields), type);
    }

    /// All are null if the row is.
    static List<RexNode> fields(RexNode row, CompositeType type) {
        if (isConstructor(row)) {
            return Lists.generate(type.parts().size(), i -> RexTrees.operand(row, i + 1));
        }
        FunctionDefinition field = Functions.bySignature("row_field(record,int4)");
        return Lists.generate(
                type.parts().size(),
                i -> Rex.invoke(field, List.of(row, Rex.int4(i)), type.parts().get(i)));
    }

    static boolean isConstructor(RexNode row) {
        return RexTrees.isCallOf(row, CONSTRUCTOR);
    }
}
