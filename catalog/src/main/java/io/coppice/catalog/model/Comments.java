package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.util.Map;

/// The comments on one object.
///
/// @param texts by column id, with the object's own under [#ITSELF], and that on a column's NOT NULL under [#ofNotNull]
@Stored(tag = "Comments", fields = "subject texts")
public record Comments(long subject, Map<Integer, String> texts) implements Entry {
    public static final int ITSELF = 0;

    /// A NOT NULL has no oid of its own, so its comment is kept with those of its table.
    public static int ofNotNull(int columnId) {
        return -columnId;
    }

    /// No object has a negative oid, so this finds the comments without an index.
    @Override
    public long oid() {
        return -subject;
    }
}
