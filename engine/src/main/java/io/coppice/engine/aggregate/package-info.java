/// The running states of aggregates, held in arrays by group number.
///
/// Start reading at [GroupedStates].
@NullMarked
package io.coppice.engine.aggregate;

import org.jspecify.annotations.NullMarked;
