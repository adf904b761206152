package io.coppice.catalog.model;

/// Whether a key's check may wait for the end of the transaction.
public enum Deferral {
    NOT_DEFERRABLE,
    INITIALLY_IMMEDIATE,
    INITIALLY_DEFERRED;

    public boolean isDeferrable() {
        return this != NOT_DEFERRABLE;
    }
}
