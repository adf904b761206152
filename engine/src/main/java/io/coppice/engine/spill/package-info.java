/// Keeps queries within memory: a budget that operators reserve from, and files for what does not fit.
@NullMarked
package io.coppice.engine.spill;

import org.jspecify.annotations.NullMarked;
