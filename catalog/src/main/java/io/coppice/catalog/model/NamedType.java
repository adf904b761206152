package io.coppice.catalog.model;

import io.coppice.engine.types.SqlType;

/// An entry that defines a type, which has the entry's oid.

public interface NamedType {
    long oid();

    long schema();

    int arrayOid();

    SqlType sqlType();
}
