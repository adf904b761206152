package io.coppice.coordinator.session;

/// How much a message to the client matters, least first.
public enum Severity {
    NOTICE,
    WARNING,
    ERROR,
    FATAL
}
