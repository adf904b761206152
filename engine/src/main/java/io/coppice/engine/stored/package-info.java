/// The names under which records are stored. It depends on nothing, so that any package can use it.
@NullMarked
package io.coppice.engine.stored;

import org.jspecify.annotations.NullMarked;
