/// The catalog's replicated state and its leader's services: timestamps, ids, sequences, the horizon
/// and the commit of DDL. It runs on the coordinators.
///
/// Start reading at [CatalogService].
@NullMarked
package io.coppice.cluster.catalog;

import org.jspecify.annotations.NullMarked;
