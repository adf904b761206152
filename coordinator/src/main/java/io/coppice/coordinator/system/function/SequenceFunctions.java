package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.STABLE;
import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.SequencePosition;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.ObjectNames;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.access.RolePrivileges;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// `nextval` and its kin.
public final class SequenceFunctions {
    /// The values for one batch of rows, which the first of its calls takes for all.
    private static final class Drawn {
        private final Sequence sequence;
        private long[] values = {};
        private int used;

        Drawn(Sequence sequence) {
            this.sequence = sequence;
        }

        long next(CallSite site) {
            if (used == values.length) {
                values = SessionView.of(site).scope().nextValues(sequence, site.identicalCalls());
                used = 0;
            }
            return values[used++];
        }
    }

    private SequenceFunctions() {}

    @SqlFunction(value = "nextval(regclass) int8", volatility = VOLATILE, coordinatorOnly = true)
    public static long next(CallSite site, long oid) {
        return site.memo(oid, _ -> new Drawn(open(site, oid, RolePrivileges::requireNextValue)))
                .next(site);
    }

    @SqlFunction(value = "currval(regclass) int8", volatility = VOLATILE, coordinatorOnly = true)
    public static long current(CallSite site, long oid) {
        Sequence sequence = sequence(site, oid, Privilege.USAGE, Privilege.SELECT);
        return SessionView.of(site)
                .transactions()
                .sequences()
                .currentValue(sequence)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                                        "currval of sequence \"%s\" is not yet defined in this session",
                                        sequence.name()));
    }

    @SqlFunction(value = "lastval() int8", volatility = VOLATILE, coordinatorOnly = true)
    public static long last(CallSite site) {
        SessionView view = SessionView.of(site);
        if (!(view.catalog().find(view.transactions().sequences().lastSequence()).orElse(null)
                instanceof Sequence sequence)) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "lastval is not yet defined in this session");
        }
        view.rights().require(sequence.oid(), Privilege.USAGE, Privilege.SELECT);
        return view.transactions().sequences().currentValue(sequence).orElseThrow();
    }

    @SqlFunction(
            value = "setval(regclass, int8, is_called bool = true) int8",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static long set(CallSite site, long oid, long value, boolean called) {
        SessionView.of(site).scope().setValue(sequence(site, oid, Privilege.UPDATE), value, called);
        return value;
    }

    @SqlFunction(
            value = "pg_get_serial_sequence(text, text) text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable String ownedBy(CallSite site, String tableName, String columnName) {
        SessionView view = SessionView.of(site);
        long oid = view.names().oidOf(TypeKind.REGCLASS, tableName);
        CatalogObjects.Listed relation =
                CatalogObjects.of(view).relation(oid).orElseThrow(() -> noSuchRelation(tableName));
        int columnId =
                relation.columns().stream()
                        .filter(column -> column.name().equals(columnName))
                        .findFirst()
                        .orElseThrow(() -> noSuchColumn(columnName, relation))
                        .id();
        Sequence.Owner owner = new Sequence.Owner(relation.oid(), columnId);
        return CatalogObjects.of(view)
                .userRelations()
                .filter(
                        listed ->
                                listed.stored() instanceof Sequence sequence
                                        && owner.equals(sequence.owner()))
                .findFirst()
                .map(ObjectNames::qualified)
                .orElse(null);
    }

    private static SqlError noSuchRelation(String name) {
        return SqlError.of(SqlState.UNDEFINED_TABLE, "relation \"%s\" does not exist", name);
    }

    private static SqlError noSuchColumn(String columnName, CatalogObjects.Listed relation) {
        return SqlError.of(
                SqlState.UNDEFINED_COLUMN,
                "column \"%s\" of relation \"%s\" does not exist",
                columnName,
                relation.name());
    }

    @SqlFunction(
            value = "pg_get_sequence_data(regclass) setof (last_value int8, is_called bool)",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Iterator<Object[]> position(CallSite site, long oid) {
        SequencePosition position =
                SessionView.of(site).positionOf(sequence(site, oid, Privilege.SELECT));
        return List.<Object[]>of(new Object[] {position.value(), position.called()}).iterator();
    }

    /// Null before the first value, and for a role that may not know.
    @SqlFunction(
            value = "pg_sequence_last_value(regclass) int8",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static @Nullable Long lastGiven(CallSite site, long oid) {
        SessionView view = SessionView.of(site);
        SequencePosition position = view.positionOf(sequence(site, oid, (_, _) -> {}));
        boolean allowed =
                view.rights().holds(oid, Privilege.SELECT)
                        || view.rights().holds(oid, Privilege.USAGE);
        return allowed && position.called() ? position.value() : null;
    }

    private static Sequence sequence(CallSite site, long oid, Privilege... anyOf) {
        return sequence(site, oid, (rights, _) -> rights.require(oid, anyOf));
    }

    private static Sequence sequence(
            CallSite site, long oid, BiConsumer<RolePrivileges, Sequence> check) {
        return site.memo(oid, _ -> open(site, oid, check));
    }

    private static Sequence open(
            CallSite site, long oid, BiConsumer<RolePrivileges, Sequence> check) {
        SessionView view = SessionView.of(site);
        Relation relation = view.names().relation(oid);
        if (!(relation instanceof Sequence sequence)) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "cannot open relation \"%s\"",
                            relation.name())
                    .detail("It is not a sequence.");
        }
        check.accept(view.rights(), sequence);
        return sequence;
    }
}
