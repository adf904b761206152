/// What the catalog holds, as immutable records. Their component names are a stored format.
///
/// Start reading at [Catalog] and [Table]. May depend on `engine` and on `transport`'s addresses.
@NullMarked
package io.coppice.catalog.model;

import org.jspecify.annotations.NullMarked;
