package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.STABLE;
import static io.coppice.engine.function.Volatility.VOLATILE;
import static java.util.Objects.requireNonNullElse;

import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.txn.ChannelAction;
import io.coppice.coordinator.txn.Notification;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.sql.ast.Utility;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/// LISTEN, UNLISTEN and NOTIFY, and their functions.
public final class NotificationFunctions {
    private static final int MAX_CHANNEL_BYTES = 63;
    private static final int MAX_PAYLOAD_BYTES = 7999;

    private NotificationFunctions() {}

    /// Returns the command tag.
    public static String run(Utility.OfChannel statement, SessionView session) {
        return switch (statement) {
            case Utility.Listen(String channel) -> {
                session.scope().atCommit(new ChannelAction.Listen(channel));
                yield "LISTEN";
            }
            case Utility.Unlisten(var channel) -> {
                session.scope().atCommit(new ChannelAction.Unlisten(channel));
                yield "UNLISTEN";
            }
            case Utility.Notify(String channel, String payload) -> {
                send(session, channel, payload);
                yield "NOTIFY";
            }
        };
    }

    @SqlFunction(
            value = "pg_notify(text, text) void",
            strict = false,
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes send(CallSite site, @Nullable String channel, @Nullable String payload) {
        send(
                SessionView.of(site),
                requireNonNullElse(channel, ""),
                requireNonNullElse(payload, ""));
        return Bytes.EMPTY;
    }

    private static void send(SessionView session, String channel, String payload) {
        if (channel.isEmpty()) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "channel name cannot be empty");
        }
        if (Bytes.of(channel).length() > MAX_CHANNEL_BYTES) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "channel name too long");
        }
        if (Bytes.of(payload).length() > MAX_PAYLOAD_BYTES) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "payload string too long");
        }
        Notification notification = new Notification(session.sessionId(), channel, payload);
        session.scope().atCommit(new ChannelAction.Notify(notification));
    }

    @SqlFunction(
            value = "pg_listening_channels() setof text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static Iterator<Bytes> channels(CallSite site) {
        return SessionView.of(site).transactions().listener().channels().stream()
                .map(Bytes::of)
                .iterator();
    }

    @SqlFunction(
            value = "pg_notification_queue_usage() float8",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static double queueUsage(CallSite site) {
        return SessionView.of(site).transactions().notificationQueueUsage();
    }
}
