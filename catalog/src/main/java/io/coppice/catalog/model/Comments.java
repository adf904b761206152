package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.util.Map;

/// The comments on one object.
///
/// @param texts by column id, with the object's own under [#ITSELF]
@Stored(tag = "Comments", fields = "subject texts")
public record Comments(long subject, Map<Integer, String> texts) implements Entry {
    public static final int ITSELF = 0;

    /// No object has a negative oid, so this finds the comments without an index.
    @Override
    public long oid() {
        return -subject;
    }
}
