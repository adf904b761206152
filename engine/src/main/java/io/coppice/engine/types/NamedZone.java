package io.coppice.engine.types;

import java.time.ZoneId;

/// What a zone's name or abbreviation means. An abbreviation such as `MSK` has meant several offsets.

public interface NamedZone {
    /// The rules that hold around an instant.
    ZoneId at(long instant);

    /// The rules by which to read a local time.
    default ZoneId atLocal(long local) {
        return at(local);
    }

    default long toInstant(long local) {
        return Times.toInstant(local, atLocal(local));
    }

    static NamedZone of(ZoneId rules) {
        return _ -> rules;
    }
}
