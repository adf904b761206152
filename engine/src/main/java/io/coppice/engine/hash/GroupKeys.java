package io.coppice.engine.hash;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;

/// The key of each group of a [GroupTable]. It copies only the columns that the table does not hold as they came.
public final class GroupKeys {
    private final GroupTable table;
    private final List<SqlType> types;
    private final List<VectorBuilder> copies;

    public GroupKeys(GroupTable table, List<SqlType> types) {
        this.table = table;
        this.types = types;
        copies = Lists.map(types, VectorBuilder::of);
    }

    /// As [GroupTable#add].
    public int[] add(Batch keys) {
        int[] groups = table.add(keys);
        for (int column = 0; column < types.size(); column++) {
            if (!isHeld(types.get(column))) {
                copies.get(column)
                        .append(keys.column(column), table.firstRows(), table.newGroups());
            }
        }
        return groups;
    }

    public Vector[] columns() {
        Vector[] columns = new Vector[types.size()];
        Arrays.setAll(
                columns,
                column ->
                        isHeld(types.get(column)) && table.size() > 0
                                ? table.strings(column, types.get(column))
                                : copies.get(column).build());
        return columns;
    }

    /// With the table's.
    public long retainedBytes() {
        long total = table.retainedBytes();
        for (VectorBuilder copy : copies) {
            total += copy.retainedBytes();
        }
        return total;
    }

    /// The table drops the padding of `char(n)`.
    private static boolean isHeld(SqlType type) {
        return type.representation() == Representation.BYTES && type.kind() != TypeKind.BPCHAR;
    }
}
