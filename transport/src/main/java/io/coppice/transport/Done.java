package io.coppice.transport;

/// The reply that says only that a request was carried out.
public enum Done {
    DONE
}
