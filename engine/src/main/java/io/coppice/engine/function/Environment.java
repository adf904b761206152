package io.coppice.engine.function;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.coppice.engine.types.EnumType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TimeZones;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What functions may know of the statement that calls them. Times are `timestamptz` values.
///
/// @param settings those that the session has changed
/// @param newLabels those that the transaction has added to older enums
/// @param services what the session offers to coordinator-only functions; never sent to another node
/// @param checkpoint throws once the statement is cancelled; each node has its own, and work for no statement has none
public record Environment(
        String timeZone,
        long transactionTime,
        long statementTime,
        String database,
        String user,
        Map<String, String> settings,
        List<EnumType.Label> newLabels,
        @JsonIgnore @Nullable SessionServices services,
        @JsonIgnore @Nullable Runnable checkpoint) {
    /// For work that belongs to no session, such as computing an immutable expression.
    public static final Environment DETACHED = new Environment("UTC", 0, 0, "", "", Map.of(), null);

    public Environment(
            String timeZone,
            long transactionTime,
            long statementTime,
            String database,
            String user,
            Map<String, String> settings,
            @Nullable SessionServices services) {
        this(
                timeZone,
                transactionTime,
                statementTime,
                database,
                user,
                settings,
                List.of(),
                services,
                null);
    }

    public Environment checkedBy(Runnable other) {
        return new Environment(
                timeZone,
                transactionTime,
                statementTime,
                database,
                user,
                settings,
                newLabels,
                services,
                other);
    }

    public ZoneId zone() {
        return TimeZones.ofSession(timeZone);
    }

    public TextContext textContext() {
        TextContext context =
                TextContext.of(timeZone, settings, transactionTime).withNewLabels(newLabels);
        return services == null ? context : context.with(services.names());
    }

    /// All that decides how a literal is read.
    public List<String> textSettings() {
        return List.of(
                timeZone,
                settings.getOrDefault("datestyle", ""),
                settings.getOrDefault("intervalstyle", ""));
    }

    /// A boolean setting, or `fallback` if the session has not changed it.
    public boolean enabled(String setting, boolean fallback) {
        String value = settings.get(setting);
        return value == null ? fallback : value.equals("on");
    }
}
