package io.coppice.coordinator.session;

import io.coppice.coordinator.copy.CopySource;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.Bytes;
import io.coppice.transport.Address;

/// What a running statement needs of its client, apart from taking its result.
public interface ClientChannel {
    /// Its host is an IP address.
    Address address();

    /// The other end of its connection.
    Address serverAddress();

    /// Whether the connection has TLS.
    boolean encrypted();

    void report(Severity severity, SqlError message);

    CopySource startCopyIn(boolean binary, int columns);

    void startCopyOut(boolean binary, int columns);

    /// The bytes are only lent.
    void copyData(Bytes piece);

    void endCopyOut();

    /// Wakes a session that is waiting for the client, so that it ends. Any thread may call it.
    void hangUp();
}
