package io.coppice.engine.aggregate;

import io.coppice.engine.function.Environment;
import io.coppice.engine.spill.Workspace;
import java.util.function.LongConsumer;

/// What an aggregation needs from the query that it runs in.
///
/// @param checkpoint throws if the query is cancelled
/// @param spilled counts bytes written to disk
public record AggregateContext(
        Environment environment, Workspace workspace, Runnable checkpoint, LongConsumer spilled) {}
