package io.coppice.engine.vector;

import io.coppice.engine.types.Numeric;

/// Decimals of up to 128 bits, each with a scale of its own, as quotients are.
public record WideDecimals(long[] highs, long[] lows, int[] scales) {
    public Numeric get(int row) {
        return Numeric.ofWide(highs[row], lows[row], scales[row]);
    }

    /// See [Numeric#approximation(long, long, int)].
    public double approximation(int row) {
        return Numeric.approximation(highs[row], lows[row], scales[row]);
    }
}
