package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.EnumType;

/// An enum type. Columns hold copies of `type`, which change with it.
@Stored(tag = "UserType", fields = "oid schema type")
public record UserType(long oid, long schema, EnumType type) implements Entry {}
