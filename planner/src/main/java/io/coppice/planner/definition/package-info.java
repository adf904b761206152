/// Turns a syntax tree, with what the binder found it to mean, into a stored definition.
///
/// Start reading at [DefinitionWriter]. It depends on `bind`, and nothing else in the planner depends on it.
@NullMarked
package io.coppice.planner.definition;

import org.jspecify.annotations.NullMarked;
