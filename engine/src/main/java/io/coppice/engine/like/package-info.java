/// `LIKE` patterns, matched on UTF-8 bytes. Functions, kernels and pruning share them.
@NullMarked
package io.coppice.engine.like;

import org.jspecify.annotations.NullMarked;
