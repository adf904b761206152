/// Window functions over sorted rows.
@NullMarked
package io.coppice.engine.window;

import org.jspecify.annotations.NullMarked;
