package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.TypeIdentity;
import java.util.List;

/// A relation whose name is also that of the type of its rows: a table, a view or a composite type.
public interface TypedRelation extends Relation, NamedType {
    @Override
    long oid();

    /// Those not dropped, in order.
    List<Column> columns();

    /// Zero in format 1, and until CREATE TABLE has declared the columns.
    @Override
    int arrayOid();

    @Override
    default CompositeType sqlType() {
        return new CompositeType(
                new TypeIdentity(Math.toIntExact(oid()), arrayOid(), name()),
                Lists.map(
                        columns(),
                        column ->
                                new CompositeType.Attribute(
                                        column.id(), column.name(), column.type())));
    }
}
