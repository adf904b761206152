package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.EnumType;
import io.coppice.engine.types.SqlType;
import java.util.List;

/// An enum type. What uses it is known by its oid, and carries its labels for the datanodes: see [Retyping].
///
/// @param labelOids one for each label, in their order
@Stored(tag = "UserType", fields = "oid schema type labelOids")
public record UserType(long oid, long schema, EnumType type, List<Long> labelOids)
        implements Entry, NamedType {
    public UserType moved(long otherSchema, String name) {
        return new UserType(
                oid,
                otherSchema,
                new EnumType(type.oid(), name, type.labels(), type.arrayOid(), type.ranks()),
                labelOids);
    }

    /// Those that an earlier version lacks. A label that was renamed is not new.
    public List<EnumType.Label> labelsSince(UserType earlier) {
        return Lists.map(
                Lists.except(labelOids, earlier.labelOids),
                added ->
                        new EnumType.Label(
                                type.oid(), type.labels().get(labelOids.indexOf(added))));
    }

    @Override
    public int arrayOid() {
        return type.arrayOid();
    }

    @Override
    public SqlType sqlType() {
        return SqlType.of(type);
    }
}
