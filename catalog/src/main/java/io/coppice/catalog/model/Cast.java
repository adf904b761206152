package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.stored.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A conversion that a user has declared. It belongs to a database, and has neither a name nor an owner.
///
/// @param source the oid of a type, as is `target`
/// @param routine null if it writes the value as text and reads that back
/// @param types those of the two that users have made
@Stored(tag = "Cast", fields = "oid database source target routine context types")
public record Cast(
        long oid,
        long database,
        long source,
        long target,
        @Nullable Long routine,
        CastContext context,
        List<ObjectAddress> types)
        implements Entry {
    /// In a definition, a call of this name marks an operand that is converted through text, whatever casts users make.
    public static final String THROUGH_TEXT = "pg_cast_through_text";

    static String key(long source, long target) {
        return source + " AS " + target;
    }

    public List<ObjectAddress> references() {
        return routine == null ? types : Lists.append(types, ObjectAddress.of(routine));
    }
}
