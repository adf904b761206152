package io.coppice.catalog.model;

import io.coppice.engine.types.SqlType;

/// An entry that defines a type.

public interface NamedType {
    long oid();

    long schema();

    /// The type's own oid, which is the entry's unless it is a row type.
    default int typeOid() {
        return Math.toIntExact(oid());
    }

    int arrayOid();

    SqlType sqlType();
}
