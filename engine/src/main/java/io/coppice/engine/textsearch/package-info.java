/// Text search: how text becomes lexemes, and how a query matches, ranks and highlights a document.
/// The values are [io.coppice.engine.types.TsVector] and [io.coppice.engine.types.TsQuery].
///
/// Start reading at [TextSearchFunctions]. Only it sees Lucene, for the Snowball stemmers and stop words.
@NullMarked
package io.coppice.engine.textsearch;

import org.jspecify.annotations.NullMarked;
