/// What an inverted index keeps of a value, and what a condition asks of it. Tokens are a stored format.
@NullMarked
package io.coppice.engine.inverted;

import org.jspecify.annotations.NullMarked;
