package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.STABLE;
import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.coordinator.settings.KnownSettings;
import io.coppice.coordinator.settings.Settings;
import io.coppice.coordinator.system.Activity;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Times;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.transport.Release;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Functions that read or change the session.
public final class SessionFunctions {
    private SessionFunctions() {}

    @SqlFunction(value = "version() text", volatility = STABLE, coordinatorOnly = true)
    public static String version() {
        return "PostgreSQL " + KnownSettings.SERVER_VERSION + " (Coppice " + Release.VERSION + ")";
    }

    @SqlFunction(value = "current_schema() name", volatility = STABLE, coordinatorOnly = true)
    public static @Nullable String currentSchema(CallSite site) {
        return existingSchemas(site, false).findFirst().orElse(null);
    }

    @SqlFunction(
            value = "current_schemas(bool) name[]",
            volatility = STABLE,
            coordinatorOnly = true)
    public static SqlArray currentSchemas(CallSite site, boolean implicit) {
        return SqlArray.of(SqlType.NAME, existingSchemas(site, implicit).map(Bytes::of).toList());
    }

    @SqlFunction(
            value = "current_setting(text, missing_ok bool = false) text",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable String setting(CallSite site, String name, boolean missingOk) {
        Settings settings = SessionView.of(site).settings();
        return missingOk ? settings.find(name).orElse(null) : settings.get(name);
    }

    @SqlFunction(
            value = "set_config(text, text, bool) text",
            strict = false,
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static String set(
            CallSite site, @Nullable String name, @Nullable String value, @Nullable Boolean local) {
        if (name == null) {
            throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "SET requires parameter name");
        }
        SessionView session = SessionView.of(site);
        if (session.identity().ofDefiner() && Settings.isOfIdentity(name)) {
            throw RolePrivileges.denied(
                    "cannot set parameter \"%s\" within security-definer function", name);
        }
        Settings.requireMaySet(name, session.rights().isSuperuser());
        Settings settings = session.settings();
        settings.set(name, value, Boolean.TRUE.equals(local));
        return settings.get(name);
    }

    @SqlFunction(value = "pg_backend_pid() int4", volatility = STABLE, coordinatorOnly = true)
    public static long sessionId(CallSite site) {
        return SessionView.of(site).sessionId();
    }

    @SqlFunction(value = "txid_current() int8", volatility = STABLE, coordinatorOnly = true)
    @SqlFunction(value = "pg_current_xact_id() xid8", volatility = STABLE, coordinatorOnly = true)
    public static long transactionNumber(CallSite site) {
        return SessionView.of(site).transactions().transactionNumber();
    }

    @SqlFunction(
            value = "txid_current_if_assigned() int8",
            volatility = STABLE,
            coordinatorOnly = true)
    @SqlFunction(
            value = "pg_current_xact_id_if_assigned() xid8",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Long transactionNumberIfAssigned(CallSite site) {
        return SessionView.of(site).transactions().hasTransactionNumber()
                ? transactionNumber(site)
                : null;
    }

    @SqlFunction(
            value = "pg_postmaster_start_time() timestamptz",
            volatility = STABLE,
            coordinatorOnly = true)
    public static long serverStartTime(CallSite site) {
        return SessionView.of(site).serverStartTime();
    }

    @SqlFunction(value = "inet_client_addr() inet", volatility = STABLE, coordinatorOnly = true)
    public static Bytes clientHost(CallSite site) {
        return Activity.hostOf(SessionView.of(site).clientAddress());
    }

    @SqlFunction(value = "inet_client_port() int4", volatility = STABLE, coordinatorOnly = true)
    public static long clientPort(CallSite site) {
        return SessionView.of(site).clientAddress().port();
    }

    @SqlFunction(value = "inet_server_addr() inet", volatility = STABLE, coordinatorOnly = true)
    public static Bytes serverHost(CallSite site) {
        return Activity.hostOf(SessionView.of(site).serverAddress());
    }

    @SqlFunction(value = "inet_server_port() int4", volatility = STABLE, coordinatorOnly = true)
    public static long serverPort(CallSite site) {
        return SessionView.of(site).serverAddress().port();
    }

    @SqlFunction("pg_is_in_recovery() bool")
    public static boolean isInRecovery() {
        return false;
    }

    @SqlFunction(value = "pg_sleep(float8) void", volatility = VOLATILE, coordinatorOnly = true)
    public static Bytes sleep(CallSite site, double seconds) {
        return SessionView.of(site)
                .scope()
                .cancellation()
                .await(
                        new CompletableFuture<Bytes>()
                                .completeOnTimeout(
                                        Bytes.EMPTY,
                                        (long) (seconds * 1e6),
                                        TimeUnit.MICROSECONDS));
    }

    @SqlFunction(
            value = "pg_sleep_for(interval) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes sleepFor(CallSite site, Interval span) {
        return sleep(site, span.wholeDays() * 86_400.0 + span.microsOfDay() / 1e6);
    }

    @SqlFunction("pg_client_encoding() name")
    @SqlFunction("getdatabaseencoding() name")
    public static String encoding() {
        return "UTF8";
    }

    @SqlFunction(
            value = "stat_statements_reset() void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes resetStatistics(CallSite site) {
        SessionView view = SessionView.of(site);
        view.rights().requireSuperuser("reset statistics");
        view.statistics().ownStatements().reset();
        return Bytes.EMPTY;
    }

    @SqlFunction(
            value = "pg_stat_statements_reset() timestamptz",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static long resetAllStatements(CallSite site) {
        SessionView view = SessionView.of(site);
        view.rights().requireSuperuser("reset statistics");
        view.statistics().resetStatements();
        return Times.now();
    }

    @SqlFunction(value = "pg_stat_reset() void", volatility = VOLATILE, coordinatorOnly = true)
    public static Bytes resetUsage(CallSite site) {
        SessionView view = SessionView.of(site);
        view.rights().requireSuperuser("reset statistics");
        CatalogObjects objects = CatalogObjects.of(view);
        List<Long> relations = objects.userRelations().map(CatalogObjects.Listed::oid).toList();
        view.statistics().resetUsage(Lists.append(relations, objects.database()));
        return Bytes.EMPTY;
    }

    /// Counts show at once, and are read afresh by each statement.
    @SqlFunction(value = "pg_stat_force_next_flush() void", volatility = VOLATILE)
    @SqlFunction(value = "pg_stat_clear_snapshot() void", volatility = VOLATILE)
    public static Bytes refreshStatistics() {
        return Bytes.EMPTY;
    }

    /// The first of the path is the temporary schema, which like `pg_catalog` is searched unasked.
    private static Stream<String> existingSchemas(CallSite site, boolean implicit) {
        PlanningContext context = SessionView.of(site).planning();
        List<String> path = new ArrayList<>(context.searchPath());
        String temporary = path.removeFirst();
        path.replaceAll(name -> name.equals(NameResolver.TEMPORARY_ALIAS) ? temporary : name);
        if (implicit) {
            path.addAll(0, Lists.except(List.of(temporary, "pg_catalog"), path));
        }
        boolean createsTemporary = new NameResolver(context).createsTemporary();
        Set<String> existing =
                CatalogObjects.of(context)
                        .namespaces()
                        .map(CatalogObjects.Namespace::name)
                        .collect(Collectors.toSet());
        return path.stream()
                .distinct()
                .filter(
                        name ->
                                existing.contains(name)
                                        || (createsTemporary && name.equals(temporary)));
    }
}
