/// Room for deep recursion on any thread. It depends on nothing.
@NullMarked
package io.coppice.engine.stack;

import org.jspecify.annotations.NullMarked;
