package io.coppice.engine.aggregate;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Grows the arrays of states as groups appear.
final class StateArrays {
    private StateArrays() {}

    static long[] grow(long[] states, int groups) {
        return states.length >= groups
                ? states
                : Arrays.copyOf(states, Math.max(groups, states.length * 2));
    }

    static boolean[] grow(boolean[] states, int groups) {
        return states.length >= groups
                ? states
                : Arrays.copyOf(states, Math.max(groups, states.length * 2));
    }

    static <T extends @Nullable Object> T[] grow(T[] states, int groups) {
        return states.length >= groups
                ? states
                : Arrays.copyOf(states, Math.max(groups, states.length * 2));
    }

    /// The null flags of groups that have a value only if they are `seen`.
    static boolean @Nullable [] nullsOf(boolean[] seen, int groups) {
        boolean[] nulls = new boolean[groups];
        boolean any = false;
        for (int group = 0; group < groups; group++) {
            nulls[group] = group >= seen.length || !seen[group];
            any |= nulls[group];
        }
        return any ? nulls : null;
    }
}
