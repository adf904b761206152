package io.coppice.engine.expr;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;

/// Ends the loops of a call that nobody can cancel, such as that for an index's key. It counts, so that all replicas agree.
public final class StepBudget implements Runnable {
    private static final int MAX_STEPS = 1_000_000;

    private int taken;

    public void renew() {
        taken = 0;
    }

    @Override
    public void run() {
        if (++taken > MAX_STEPS) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "a function that a table keeps has looped too long")
                    .detail("One call may take at most %d steps.", MAX_STEPS);
        }
    }
}
