/// Operations on small lists.
@NullMarked
package io.coppice.engine.collect;

import org.jspecify.annotations.NullMarked;
