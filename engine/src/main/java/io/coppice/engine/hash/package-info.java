/// Hashing of values, for shards and bloom filters, where it is a stored format, and for the
/// in-memory tables of joins and grouping, where it is not.
@NullMarked
package io.coppice.engine.hash;

import org.jspecify.annotations.NullMarked;
