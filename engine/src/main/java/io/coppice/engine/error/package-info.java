/// Errors as PostgreSQL reports them. Depends on nothing else in Coppice.
@NullMarked
package io.coppice.engine.error;

import org.jspecify.annotations.NullMarked;
