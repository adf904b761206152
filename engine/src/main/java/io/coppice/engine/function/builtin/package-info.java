/// The functions that PostgreSQL users expect, one class a topic. [BuiltInLibrary] lists the classes.
@NullMarked
package io.coppice.engine.function.builtin;

import org.jspecify.annotations.NullMarked;
