package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Role;
import io.coppice.coordinator.system.Activity;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.txn.HeldLock;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the sessions of all coordinators are doing and waiting for, and the functions that stop them.
public final class ActivityViews {
    static final long PG_DATABASE = 1262;

    /// @param blockers the ids of the sessions that it waits for
    private record SessionRow(Activity session, List<Integer> blockers) {
        /// Row locks are kept by datanodes, so a wait for one is a wait with no lock to show for it.
        boolean waitsForRow() {
            return !blockers.isEmpty() && session.locks().stream().allMatch(HeldLock::granted);
        }
    }

    /// @param lock null for the wait for another transaction's row
    private record LockRow(Activity session, String type, @Nullable HeldLock lock) {
        Optional<HeldLock> as(String wanted) {
            return Optional.ofNullable(lock).filter(_ -> type.equals(wanted));
        }
    }

    private ActivityViews() {}

    static List<SystemRelation<?>> all() {
        return List.of(activity(), encryption(), locks(), preparedStatements(), cursors());
    }

    @SqlFunction(
            value = "pg_cancel_backend(int4) bool",
            volatility = Volatility.VOLATILE,
            coordinatorOnly = true)
    public static boolean cancel(CallSite site, long id) {
        return signal(SessionView.of(site), (int) id, false);
    }

    @SqlFunction(
            value = "pg_terminate_backend(int4) bool",
            volatility = Volatility.VOLATILE,
            coordinatorOnly = true)
    public static boolean terminate(CallSite site, long id) {
        return signal(SessionView.of(site), (int) id, true);
    }

    @SqlFunction(
            value = "pg_blocking_pids(int4) int4[]",
            volatility = Volatility.VOLATILE,
            coordinatorOnly = true)
    public static SqlArray blockers(CallSite site, long id) {
        return SqlArray.of(
                SqlType.INT4,
                site.memo(SessionView.of(site), ActivityViews::watch).stream()
                        .filter(row -> row.session().id() == id)
                        .flatMap(row -> row.blockers().stream())
                        .map(Integer::longValue)
                        .toList());
    }

    private static boolean signal(SessionView view, int id, boolean terminate) {
        Optional<Activity> target =
                view.activities().stream().filter(session -> session.id() == id).findFirst();
        if (target.isEmpty()) {
            view.warn(
                    SqlError.of(
                            SqlState.WARNING, "PID %d is not a PostgreSQL backend process", id));
            return false;
        }
        view.rights()
                .requireSignal(
                        roleOf(view, target.get()),
                        terminate ? "terminate process" : "cancel query");
        view.signal(id, terminate);
        return true;
    }

    private static boolean mayOversee(SessionView view, Activity session) {
        return view.rights().watches(roleOf(view, session));
    }

    /// A role that has since been dropped or renamed is nobody's.
    private static long roleOf(SessionView view, Activity session) {
        return view.catalog().findRole(session.user()).map(Role::oid).orElse(Role.BOOTSTRAP);
    }

    private static List<SessionRow> watch(SessionView view) {
        List<Activity> sessions = view.activities();
        Map<Long, Integer> ids =
                sessions.stream().collect(Collectors.toMap(Activity::owner, Activity::id));
        Map<Long, Set<Long>> waits = view.cluster().waits().holdersByWaiter();
        return sessions.stream()
                .map(session -> new SessionRow(session, blockersOf(ids, waits, session)))
                .toList();
    }

    private static List<Integer> blockersOf(
            Map<Long, Integer> ids, Map<Long, Set<Long>> waits, Activity session) {
        return waits.getOrDefault(session.owner(), Set.of()).stream()
                .flatMap(holder -> Stream.ofNullable(ids.get(holder)))
                .sorted()
                .toList();
    }

    /// A value that other roles see as null.
    private static BiFunction<SessionView, SessionRow, @Nullable Object> guarded(
            Function<Activity, @Nullable Object> value) {
        return (view, row) -> mayOversee(view, row.session()) ? value.apply(row.session()) : null;
    }

    private static SystemRelation<?> activity() {
        return SystemRelation.of("pg_stat_activity", 12_007, view -> watch(view).stream())
                .column("datid oid", row -> row.session().databaseOid())
                .column("datname name", row -> row.session().database())
                .column("pid int4", row -> row.session().id())
                .nulls("leader_pid int4")
                .lookup("usesysid oid", (view, row) -> roleOf(view, row.session()))
                .column("usename name", row -> row.session().user())
                .column("application_name text", row -> row.session().application())
                .lookup("client_addr inet", guarded(session -> Activity.hostOf(session.client())))
                .nulls("client_hostname text")
                .lookup("client_port int4", guarded(session -> session.client().port()))
                .lookup("backend_start timestamptz", guarded(Activity::sessionStart))
                .lookup("xact_start timestamptz", guarded(Activity::transactionStart))
                .lookup("query_start timestamptz", guarded(Activity::statementStart))
                .lookup("state_change timestamptz", guarded(Activity::stateChange))
                .column(
                        "wait_event_type text",
                        row ->
                                !row.blockers().isEmpty()
                                        ? "Lock"
                                        : row.session().state().equals("active") ? null : "Client")
                .lookup("wait_event text", ActivityViews::waitEvent)
                .lookup("state text", guarded(Activity::state))
                .nulls("backend_xid int8, backend_xmin int8, query_id int8")
                .lookup(
                        "query text",
                        (view, row) ->
                                mayOversee(view, row.session())
                                        ? row.session().statement()
                                        : "<insufficient privilege>")
                .constant("backend_type text", "client backend");
    }

    private static Optional<String> waitEvent(SessionView view, SessionRow row) {
        return row.session().state().equals("active")
                ? lockRows(view, row)
                        .filter(lock -> lock.lock() == null || !lock.lock().granted())
                        .map(LockRow::type)
                        .findFirst()
                : Optional.of("ClientRead");
    }

    private static SystemRelation<?> encryption() {
        return SystemRelation.of("pg_stat_ssl", 12_031, view -> view.activities().stream())
                .column("pid int4", Activity::id)
                .column("ssl bool", Activity::encrypted);
    }

    private static SystemRelation<?> preparedStatements() {
        return SystemRelation.of("pg_prepared_statements", 12_041, SessionView::preparedStatements)
                .column("name text", SessionView.NamedStatement::name)
                .column("statement text", SessionView.NamedStatement::text)
                .column("prepare_time timestamptz", SessionView.NamedStatement::prepared)
                .column(
                        "parameter_types regtype[]",
                        statement -> oidsOf(statement.parameterTypes()))
                .column("result_types regtype[]", statement -> oidsOf(statement.resultTypes()))
                .column("from_sql bool", SessionView.NamedStatement::fromSql);
    }

    private static @Nullable List<Integer> oidsOf(@Nullable List<SqlType> types) {
        return types == null ? null : Lists.map(types, SqlType::oid);
    }

    private static SystemRelation<?> cursors() {
        return SystemRelation.of("pg_cursors", 12_042, view -> view.cursors().stream())
                .column("name text", SessionView.DeclaredCursor::name)
                .column("statement text", SessionView.DeclaredCursor::text)
                .column("is_holdable bool", SessionView.DeclaredCursor::holdable)
                .constant("is_binary bool", false)
                .column("is_scrollable bool", SessionView.DeclaredCursor::scrolls)
                .column("creation_time timestamptz", SessionView.DeclaredCursor::created);
    }

    private static SystemRelation<?> locks() {
        return SystemRelation.of(
                        "pg_locks",
                        12_032,
                        view -> watch(view).stream().flatMap(row -> lockRows(view, row)))
                .column("locktype text", LockRow::type)
                .column("database oid", row -> row.session().databaseOid())
                .column("relation oid", row -> row.as("relation").map(HeldLock::key))
                .nulls("page int4, tuple int2, virtualxid text, transactionid int8")
                .column(
                        "classid oid",
                        row ->
                                row.as("advisory")
                                        .map(lock -> lock.key() >>> Integer.SIZE)
                                        .or(() -> row.as("object").map(_ -> PG_DATABASE)))
                .column(
                        "objid oid",
                        row ->
                                row.as("advisory")
                                        .or(() -> row.as("object"))
                                        .map(lock -> Integer.toUnsignedLong((int) lock.key())))
                .column(
                        "objsubid int2",
                        row ->
                                row.as("advisory")
                                        .map(lock -> lock.kind() == HeldLock.Kind.ADVISORY ? 1 : 2))
                .column("virtualtransaction text", row -> Long.toString(row.session().owner()))
                .column("pid int4", row -> row.session().id())
                .column("mode text", row -> modeName(row.lock()))
                .column("granted bool", row -> row.lock() != null && row.lock().granted())
                .constant("fastpath bool", false)
                .nulls("waitstart timestamptz");
    }

    /// The lock that every session has on its own database is left out.
    private static Stream<LockRow> lockRows(SessionView view, SessionRow row) {
        Activity session = row.session();
        return Stream.concat(
                session.locks().stream()
                        .distinct()
                        .filter(lock -> isShown(lock, session))
                        .map(lock -> new LockRow(session, typeOf(view, lock), lock)),
                row.waitsForRow()
                        ? Stream.of(new LockRow(session, "transactionid", null))
                        : Stream.empty());
    }

    private static boolean isShown(HeldLock lock, Activity session) {
        return lock.kind() != HeldLock.Kind.OBJECT || lock.key() != session.databaseOid();
    }

    private static String typeOf(SessionView view, HeldLock lock) {
        if (lock.kind() != HeldLock.Kind.OBJECT) {
            return "advisory";
        }
        return view.catalog().find(lock.key()).orElse(null) instanceof Database
                ? "object"
                : "relation";
    }

    private static String modeName(@Nullable HeldLock lock) {
        if (lock == null
                || (lock.kind() != HeldLock.Kind.OBJECT && lock.mode() != TableLock.EXCLUSIVE)) {
            return "ShareLock";
        }
        return Pattern.compile("_")
                .splitAsStream(lock.mode().name())
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining("", "", "Lock"));
    }
}
