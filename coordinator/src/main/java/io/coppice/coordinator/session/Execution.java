package io.coppice.coordinator.session;

/// A portal that its client has asked to run to its end, and that has been put off.
///
/// @param earlierAnswers sends what the client is owed before this one's rows
public record Execution(Portal portal, Runnable earlierAnswers, ResultReceiver receiver) {}
