package io.coppice.engine.textsearch;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;

/// Bounds the work of one query on one document, which can grow with the product of their sizes and cannot be cancelled.
final class SearchBudget {
    private static final long MAX_STEPS = 100_000_000;

    private long steps;

    void spend(long more) {
        steps += more;
        if (steps > MAX_STEPS) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "tsquery takes too much work on one document")
                    .detail("The limit is %d steps.", MAX_STEPS);
        }
    }
}
