/// The settings that SET and SHOW know, and one session's values of them.
///
/// Start reading at [KnownSettings]. Depends only on `parser` and the engine's types.
@NullMarked
package io.coppice.coordinator.settings;

import org.jspecify.annotations.NullMarked;
