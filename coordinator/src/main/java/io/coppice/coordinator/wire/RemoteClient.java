package io.coppice.coordinator.wire;

import static java.util.Objects.requireNonNull;

import io.coppice.coordinator.copy.CopySource;
import io.coppice.coordinator.session.ClientChannel;
import io.coppice.coordinator.session.Severity;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import io.coppice.transport.Address;
import org.jspecify.annotations.Nullable;

/// The client at the other end of a connection, as a running statement deals with it.
record RemoteClient(
        MessageInput input,
        MessageOutput output,
        Address address,
        Address serverAddress,
        boolean encrypted)
        implements ClientChannel {
    static SqlError lost() {
        return SqlError.of(SqlState.CONNECTION_FAILURE, "connection to client lost");
    }

    @Override
    public void report(Severity severity, SqlError message) {
        output.report(severity, message);
    }

    @Override
    public CopySource startCopyIn(boolean binary, int columns) {
        output.copyResponse('G', binary, columns);
        output.flush();
        return new CopySource() {
            private boolean done;

            @Override
            public byte @Nullable [] next() {
                byte[] piece = done ? null : nextPiece();
                done = piece == null;
                return piece;
            }
        };
    }

    private byte @Nullable [] nextPiece() {
        Message message = requireNonNull(input.take(0));
        return switch (message.type()) {
            case 'd' -> message.body();
            case 'c' -> null;
            case 'f' ->
                    throw SqlError.of(
                            SqlState.QUERY_CANCELED,
                            "COPY from stdin failed: %s",
                            message.string());
            // A client may send these after Execute, before it knows that the statement is a COPY.
            case 'H', 'S' -> new byte[0];
            case 'X', Message.GONE, Message.OVERSIZED -> {
                input.end();
                output.stopWaiting();
                throw message.type() == Message.OVERSIZED ? MessageLoop.oversized() : lost();
            }
            default ->
                    throw SqlError.of(
                            SqlState.PROTOCOL_VIOLATION,
                            "unexpected message type 0x%02X during COPY from stdin",
                            (int) message.type());
        };
    }

    @Override
    public void startCopyOut(boolean binary, int columns) {
        output.copyResponse('H', binary, columns);
    }

    @Override
    public void copyData(Bytes piece) {
        output.send('d', out -> out.writeBytes(piece.array(), piece.start(), piece.length()));
    }

    @Override
    public void endCopyOut() {
        output.send('c');
    }

    @Override
    public void hangUp() {
        input.end();
        output.stopWaiting();
    }
}
