package io.coppice.planner.algebra;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.SqlType;
import java.util.List;
import org.apache.calcite.rel.type.RelDataTypeDigest;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeFieldImpl;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/// The columns of a node, as Calcite sees them. They go by number alone. Calcite's own record type spells out
/// and indexes its fields as soon as it is made, which would be a tenth of all planning.
final class RowType extends RelDataTypeImpl {
    RowType(List<SqlType> types) {
        super(Lists.generate(types.size(), i -> field(i, types.get(i))));
    }

    private static RelDataTypeField field(int index, SqlType type) {
        return new RelDataTypeFieldImpl("$" + index, index, ValueType.of(type));
    }

    @Override
    public SqlTypeName getSqlTypeName() {
        return SqlTypeName.ROW;
    }

    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
        text.append(getFieldList());
    }

    @Override
    public RelDataTypeDigest getDigest() {
        if (innerDigest == null) {
            computeDigest();
        }
        return super.getDigest();
    }
}
