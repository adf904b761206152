package io.coppice.bench;

import java.util.stream.DoubleStream;

/// How repeated measurements fell. Of an even number, the median is the higher of the middle two.
record Quantiles(double least, double median, double most) {
    static Quantiles of(DoubleStream samples) {
        double[] sorted = samples.sorted().toArray();
        return new Quantiles(sorted[0], sorted[sorted.length / 2], sorted[sorted.length - 1]);
    }
}
