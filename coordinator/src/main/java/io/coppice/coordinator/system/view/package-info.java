/// The relations of `pg_catalog`, `information_schema` and `coppice`. Start reading at [SystemCatalog].
@NullMarked
package io.coppice.coordinator.system.view;

import org.jspecify.annotations.NullMarked;
