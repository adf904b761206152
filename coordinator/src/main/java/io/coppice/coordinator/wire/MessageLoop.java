package io.coppice.coordinator.wire;

import io.coppice.coordinator.session.BlockState;
import io.coppice.coordinator.session.FormatCodes;
import io.coppice.coordinator.session.Portal;
import io.coppice.coordinator.session.Prepared;
import io.coppice.coordinator.session.ResultReceiver;
import io.coppice.coordinator.session.Session;
import io.coppice.coordinator.session.Severity;
import io.coppice.coordinator.settings.KnownSettings;
import io.coppice.coordinator.settings.Setting;
import io.coppice.coordinator.settings.Settings;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.bind.ResultColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The messages of a session that has started.
///
///     simple     Query                       -> (RowDescription DataRow* CommandComplete)* ReadyForQuery
///     extended   Parse Bind Describe Execute -> one answer each, held back until Sync or Flush
///                Sync                        -> ReadyForQuery, after committing an implicit transaction
///
/// After an error in the extended protocol, everything up to the next Sync is skipped.
final class MessageLoop {
    private static final Logger LOG = LoggerFactory.getLogger(MessageLoop.class);

    private final MessageInput input;
    private final MessageOutput output;
    private final Session session;
    private final InsertBatch held;
    private final NotificationOutput notifications;
    private final Map<String, String> reported = new HashMap<>();
    private Settings.@Nullable Snapshot lastReported;
    private boolean skipping;
    private boolean idle;

    MessageLoop(MessageInput input, MessageOutput output, Session session) {
        this.input = input;
        this.output = output;
        this.session = session;
        held = new InsertBatch(session, output);
        notifications = new NotificationOutput(session.listener(), output);
    }

    static SqlError oversized() {
        return SqlError.of(SqlState.PROTOCOL_VIOLATION, "invalid message length")
                .detail("A message may hold up to %d MB.", MessageReader.MAX_MESSAGE_BYTES >> 20);
    }

    /// Returns when the client leaves, and throws what ends the session otherwise.
    void run() {
        readyForQuery();
        while (true) {
            Message message = nextMessage();
            session.checkAlive();
            if (message == null) {
                throw session.idleTimeout();
            }
            // Flush and the rest of a failed COPY begin nothing.
            idle &= "Hdcf".indexOf(message.type()) >= 0;
            if ("BDE".indexOf(message.type()) < 0 && !attempt(held::run)) {
                skipping = true;
            }
            switch (message.type()) {
                case 'X', Message.GONE -> {
                    return;
                }
                case Message.OVERSIZED -> throw oversized();
                case 'S' -> {
                    skipping = false;
                    attempt(session::sync);
                    readyForQuery();
                }
                case 'Q', 'F' -> {
                    if (!skipping) {
                        attempt(() -> query(message));
                        readyForQuery();
                    }
                }
                case 'P', 'B', 'D', 'E', 'C' ->
                        skipping = skipping || !attempt(() -> extended(message));
                case 'H' -> output.flush();
                case 'd', 'c', 'f' -> {} // What is left of a COPY that failed.
                default ->
                        throw SqlError.of(
                                SqlState.PROTOCOL_VIOLATION,
                                "invalid frontend message type %d",
                                (int) message.type());
            }
        }
    }

    private @Nullable Message nextMessage() {
        long timeoutMillis = idle ? session.idleTimeoutMillis() : 0;
        if (!idle || session.state() != BlockState.IDLE || !session.listener().listens()) {
            return input.take(timeoutMillis);
        }
        notifications.lend();
        try {
            Message message = input.take(timeoutMillis);
            if (message == null || message.isLast()) {
                output.stopWaiting();
            }
            return message;
        } finally {
            notifications.reclaim();
        }
    }

    private boolean attempt(Runnable work) {
        try {
            work.run();
            return true;
        } catch (RuntimeException | Error failure) {
            SqlError error = SqlError.from(failure);
            if (error.state() == SqlState.INTERNAL_ERROR) {
                LOG.error("A statement failed", failure);
            }
            SqlError reported = session.fail(error);
            session.checkAlive();
            output.report(Severity.ERROR, reported);
            output.flush();
            return false;
        }
    }

    private void query(Message message) {
        if (message.type() == 'F') {
            throw SqlError.unsupported("the fast-path function call");
        }
        if (!session.runScript(
                message.string(), receiver(FormatCodes.TEXT, true), output::commandComplete)) {
            output.send('I');
        }
    }

    private void extended(Message message) {
        switch (message.type()) {
            case 'P' -> {
                session.prepare(message.string(), message.string(), message.list(message::int32));
                output.send('1');
            }
            case 'B', 'D', 'E' -> {
                try {
                    usePortal(message);
                } catch (SqlError e) {
                    held.run(); // Their errors come first.
                    throw e;
                }
            }
            default -> {
                if (namesStatement(message)) {
                    session.closeStatement(message.string());
                } else {
                    session.closePortal(message.string());
                }
                output.send('3');
            }
        }
    }

    private void usePortal(Message message) {
        switch (message.type()) {
            case 'B' -> bind(message);
            case 'D' -> describe(message);
            default -> execute(message.string(), message.int32());
        }
    }

    private void bind(Message message) {
        String portal = message.string();
        String statement = message.string();
        if (!portal.isEmpty() || !held.admits(session.statement(statement))) {
            held.run();
        }
        FormatCodes parameterFormats = new FormatCodes(message.list(message::int16));
        List<byte @Nullable []> values = message.<byte @Nullable []>list(message::value);
        session.bind(
                portal,
                statement,
                values,
                parameterFormats,
                new FormatCodes(message.list(message::int16)));
        held.answer(message, () -> output.send('2'));
    }

    private void describe(Message message) {
        boolean statement = namesStatement(message);
        String name = message.string();
        Prepared prepared = statement ? session.statement(name) : session.portal(name).prepared();
        if (statement || !held.areOf(prepared)) {
            held.run();
        }
        if (statement) {
            output.send(
                    't',
                    out -> {
                        out.writeShort(prepared.parameterTypes().size());
                        prepared.parameterTypes().forEach(type -> out.writeInt(type.oid()));
                    });
        }
        List<ResultColumn> columns = prepared.columns();
        if (columns == null) {
            held.answer(message, () -> output.send('n'));
        } else {
            FormatCodes formats =
                    statement ? FormatCodes.TEXT : session.portal(name).resultFormats();
            held.answer(message, () -> output.rowDescription(columns, formats));
        }
    }

    private void execute(String name, int maxRows) {
        Portal portal = session.portal(name);
        ResultReceiver receiver = receiver(portal.resultFormats(), false);
        boolean completes = maxRows <= 0 || portal.prepared().columns() == null;
        if (name.isEmpty() && completes && held.hold(portal, receiver)) {
            return;
        }
        held.run();
        if (portal.prepared().statement() == null) {
            output.send('I');
            return;
        }
        session.execute(portal, maxRows, receiver)
                .ifPresentOrElse(output::commandComplete, () -> output.send('s'));
    }

    private ResultReceiver receiver(FormatCodes formats, boolean describes) {
        return (columns, valueText) -> {
            if (describes) {
                output.rowDescription(columns, formats);
            }
            return batch -> output.dataRows(batch, formats, valueText);
        };
    }

    private static boolean namesStatement(Message message) {
        int kind = message.int8();
        if (kind != 'S' && kind != 'P') {
            throw SqlError.of(SqlState.PROTOCOL_VIOLATION, "invalid message subtype %d", kind);
        }
        return kind == 'S';
    }

    private void readyForQuery() {
        Settings settings = session.settings();
        if (!settings.snapshot().equals(lastReported)) {
            lastReported = settings.snapshot();
            KnownSettings.all().stream()
                    .filter(Setting::reported)
                    .forEach(
                            setting -> {
                                String value = settings.get(setting.name());
                                if (!value.equals(reported.put(setting.name(), value))) {
                                    output.parameterStatus(setting.name(), value);
                                }
                            });
        }
        if (session.state() == BlockState.IDLE) {
            notifications.writeWaiting();
        }
        char status =
                switch (session.state()) {
                    case IDLE, IMPLICIT -> 'I';
                    case EXPLICIT -> 'T';
                    case FAILED -> 'E';
                };
        output.send('Z', out -> out.writeByte(status));
        output.flush();
        idle = true;
    }
}
