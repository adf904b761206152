package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.ExtensionType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeIdentity;
import io.coppice.engine.types.TypeKind;

/// The type of an [Extension], which has the extension's name and lies in its schema.
@Stored(tag = "BaseType", fields = "oid schema extension kind arrayType")
public record BaseType(long oid, long schema, long extension, TypeKind kind, long arrayType)
        implements Entry, NamedType {
    @Override
    public int arrayOid() {
        return Math.toIntExact(arrayType);
    }

    @Override
    public SqlType sqlType() {
        return ExtensionType.of(kind, new TypeIdentity(typeOid(), arrayOid(), kind.displayName()));
    }

    public BaseType moved(long otherSchema) {
        return new BaseType(oid, otherSchema, extension, kind, arrayType);
    }
}
