/// Proposes where each table should lie, from its keys, its statistics and the recorded statements.
@NullMarked
package io.coppice.coordinator.advice;

import org.jspecify.annotations.NullMarked;
