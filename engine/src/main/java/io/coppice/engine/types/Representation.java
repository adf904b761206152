package io.coppice.engine.types;

/// How the values of a type are held: one at a time (boxed), and in a vector.
public enum Representation {
    /// A `Boolean`; 0 or 1 in a long.
    BOOLEAN,
    /// A `Long`, whatever the width. Dates count days and timestamps microseconds from 2000-01-01.
    INTEGER,
    /// A `Double`, for `real` too; its bits in a long.
    FLOAT,
    /// A [Numeric]; an unscaled long while a vector's values fit and share a scale.
    NUMERIC,
    /// [Bytes], ordered as unsigned bytes. Text is UTF-8; `char(n)` keeps its padding.
    BYTES,
    /// An immutable object, whose `equals`, `hashCode` and `compareTo` are SQL's.
    OBJECT
}
