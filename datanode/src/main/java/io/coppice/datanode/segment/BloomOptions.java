package io.coppice.datanode.segment;

/// The wanted false-positive rate of a column's bloom filters, and the most that one may take.
public record BloomOptions(double falsePositiveRate, int maxBytes) {}
