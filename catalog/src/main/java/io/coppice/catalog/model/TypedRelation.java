package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.TypeIdentity;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// A relation whose name is also that of the type of its rows: a table, a view or a composite type.
public interface TypedRelation extends Relation, NamedType {
    @Override
    long oid();

    /// Those not dropped, in order.
    List<Column> columns();

    @Stored(fields = "type array")
    record RowTypeOids(int type, int array) {
        public static RowTypeOids allocate(LongSupplier newOid) {
            return new RowTypeOids(
                    Math.toIntExact(newOid.getAsLong()), Math.toIntExact(newOid.getAsLong()));
        }
    }

    /// Null in format 1, and until CREATE TABLE has declared the columns.
    @Nullable RowTypeOids rowType();

    @Override
    default int typeOid() {
        RowTypeOids oids = rowType();
        return oids == null ? 0 : oids.type();
    }

    @Override
    default int arrayOid() {
        RowTypeOids oids = rowType();
        return oids == null ? 0 : oids.array();
    }

    @Override
    default CompositeType sqlType() {
        return new CompositeType(
                new TypeIdentity(typeOid(), arrayOid(), name(), oid()),
                Lists.map(
                        columns(),
                        column ->
                                new CompositeType.Attribute(
                                        column.id(), column.name(), column.type())));
    }
}
