package io.coppice.coordinator.session;

import io.coppice.coordinator.copy.CopySource;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.Bytes;
import io.coppice.transport.Address;
import org.slf4j.Logger;

/// Stands for the client of a session that the server has opened for itself. Its warnings go to the log.
record NoClient(Address address, Logger log) implements ClientChannel {
    @Override
    public Address serverAddress() {
        return address;
    }

    @Override
    public boolean encrypted() {
        return false;
    }

    @Override
    public void report(Severity severity, SqlError message) {
        log.warn("{}", message.getMessage());
    }

    @Override
    public CopySource startCopyIn(boolean binary, int columns) {
        throw noCopy();
    }

    @Override
    public void startCopyOut(boolean binary, int columns) {
        throw noCopy();
    }

    @Override
    public void copyData(Bytes piece) {
        throw noCopy();
    }

    @Override
    public void endCopyOut() {
        throw noCopy();
    }

    private static SqlError noCopy() {
        return SqlError.unsupported("COPY without a client");
    }

    /// It never waits for one.
    @Override
    public void hangUp() {}
}
