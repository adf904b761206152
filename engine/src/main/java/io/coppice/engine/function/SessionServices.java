package io.coppice.engine.function;

/// What a session offers to the functions that run on its coordinator, which declares the kinds that there are.
public interface SessionServices {}
