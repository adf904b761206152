package io.coppice.catalog.model;

import io.coppice.engine.textsearch.VectorColumn;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// The trigger functions that are in no catalog. Triggers store their oids, which are PostgreSQL's.
public enum BuiltInTrigger {
    SUPPRESS_REDUNDANT_UPDATES_TRIGGER(1291),
    TSVECTOR_UPDATE_TRIGGER(3752),
    TSVECTOR_UPDATE_TRIGGER_COLUMN(3753);

    private static final long PG_CATALOG = 11;

    private final long oid;

    BuiltInTrigger(long oid) {
        this.oid = oid;
    }

    public static Optional<BuiltInTrigger> find(long oid) {
        return oid >= Entry.FIRST_USER_OID
                ? Optional.empty()
                : Arrays.stream(values()).filter(each -> each.oid == oid).findFirst();
    }

    public static Optional<BuiltInTrigger> named(String name) {
        return Arrays.stream(values()).filter(each -> each.sqlName().equals(name)).findFirst();
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Routine routine() {
        return listed(oid, sqlName());
    }

    /// How the system catalogs show a trigger function that is built in.
    public static Routine listed(long oid, String name) {
        return new Routine(
                oid,
                PG_CATALOG,
                name,
                List.of(),
                SqlType.of(TypeKind.TRIGGER),
                false,
                Routine.Traits.initial(false),
                new Routine.SqlText(name),
                false);
    }

    public VectorColumn columnOf(Trigger trigger) {
        return new VectorColumn(trigger.arguments(), this == TSVECTOR_UPDATE_TRIGGER_COLUMN);
    }

    /// Whether a trigger leaves the rows of an UPDATE as they are, since that names none of its columns of text.
    /// One whose columns are not there must fire, to say so.
    public static boolean ignores(
            Table table, Trigger trigger, Trigger.Event event, Collection<Integer> assigned) {
        List<String> sources =
                find(trigger.function())
                        .filter(each -> each != SUPPRESS_REDUNDANT_UPDATES_TRIGGER)
                        .map(each -> each.columnOf(trigger).sources())
                        .orElse(List.of());
        return event == Trigger.Event.UPDATE
                && trigger.timing() == Trigger.Timing.BEFORE
                && !sources.isEmpty()
                && sources.stream()
                        .allMatch(
                                name ->
                                        table.findColumn(name)
                                                .filter(each -> !assigned.contains(each.id()))
                                                .isPresent());
    }
}
