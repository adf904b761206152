package io.coppice.engine.vector;

/// The strings that codes stand for. It never changes, so work done on it can be kept by identity.
public record Dictionary(BytesVector entries, int size) {}
