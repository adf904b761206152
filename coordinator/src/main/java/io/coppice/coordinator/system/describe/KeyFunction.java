package io.coppice.coordinator.system.describe;

import io.coppice.catalog.model.Constraint;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A function by which PostgreSQL's triggers would keep a key. It is only listed, under PostgreSQL's oid.
public record KeyFunction(long oid, String name) {
    public static final KeyFunction RECHECK = new KeyFunction(1250, "unique_key_recheck");

    private static final long FIRST_OID = 1644;

    /// In the order of their oids, where each has one for its first event and one for UPDATE.
    private static final List<String> ACTIONS =
            List.of("check", "cascade", "restrict", "setnull", "setdefault", "noaction");

    static final List<KeyFunction> ALL =
            Stream.concat(
                            Stream.of(RECHECK),
                            ACTIONS.stream()
                                    .flatMap(
                                            action ->
                                                    Stream.of(
                                                            named(action, false),
                                                            named(action, true))))
                    .toList();

    /// @param action null for the check of the referring rows
    public static KeyFunction of(Constraint.@Nullable Action action, boolean onUpdate) {
        return named(
                action == null ? "check" : action.name().replace("_", "").toLowerCase(Locale.ROOT),
                onUpdate);
    }

    private static KeyFunction named(String action, boolean onUpdate) {
        int place = ACTIONS.indexOf(action);
        String event = onUpdate ? "upd" : place == 0 ? "ins" : "del";
        return new KeyFunction(
                FIRST_OID + 2L * place + (onUpdate ? 1 : 0), "RI_FKey_" + action + "_" + event);
    }
}
