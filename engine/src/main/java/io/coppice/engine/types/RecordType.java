package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// `record`, where nothing is known of its fields. Each [SqlRow] describes its own. See also [CompositeType].
final class RecordType extends BuiltInType {

    RecordType() {
        super(TypeKind.RECORD);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        throw SqlError.of(
                SqlState.FEATURE_NOT_SUPPORTED,
                "input of anonymous composite types is not implemented");
    }

    @Override
    public String toText(Object value, TextContext context) {
        return CompositeWriter.row((SqlRow) value, context);
    }

    @Override
    public boolean textDependsOnSession() {
        return true;
    }

    @Override
    public byte[] encode(Object value) {
        return BinaryFormat.encodeRow(((SqlRow) value).types(), ((SqlRow) value).values());
    }

    @Override
    Object receive(ByteBuffer in) {
        List<SqlType> types = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        for (int count = in.getInt(); count > 0; count--) {
            Optional<SqlType> type = TypeNames.byOid(in.getInt());
            types.add(type.orElseThrow(() -> differingTypes()));
            values.add(BinaryFormat.readField(types.getLast(), in));
        }
        return SqlRow.anonymous(types, values);
    }

    private static SqlError differingTypes() {
        return SqlError.unsupported("sending rows of differing types that hold a user's type");
    }

    @Override
    public boolean hasEqualForms() {
        return true;
    }
}
