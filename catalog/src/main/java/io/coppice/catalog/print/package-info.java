/// Prints stored definitions as SQL, for people and for the binder. Start reading at [DefinitionPrinter].
///
/// May depend on `model`.
@NullMarked
package io.coppice.catalog.print;

import org.jspecify.annotations.NullMarked;
