package io.coppice.engine.regex;

import java.util.function.IntPredicate;

/// One character, and its other cases if case is ignored.
record Literal(int character, int lower, int upper) implements IntPredicate {
    @Override
    public boolean test(int other) {
        return other == character || other == lower || other == upper;
    }

    /// Whether all that it matches has one lower case, as a final sigma does not.
    boolean foldsAlike() {
        return Character.toLowerCase(upper) == Character.toLowerCase(character);
    }
}
