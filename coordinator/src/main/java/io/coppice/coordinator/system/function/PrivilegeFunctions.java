package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Securable;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.coordinator.system.describe.ObjectNames;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.sql.parser.Parser;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Functions that ask what a role may do. The role comes first and may be left out; a role or an object
/// is a name or an oid; the privileges are a list, of which any will do.
public final class PrivilegeFunctions {
    private static final String GRANT_OPTION = " with grant option";

    private PrivilegeFunctions() {}

    @SqlFunction(value = "session_user() name", volatility = STABLE, coordinatorOnly = true)
    public static String sessionUser(CallSite site) {
        return SessionView.of(site).identity().session().name();
    }

    @SqlFunction(
            value = "has_table_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onTable(CallSite site, @Nullable Object[] arguments) {
        return holds(site, arguments, 2, Securable.TABLE);
    }

    @SqlFunction(
            value = "has_any_column_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onAnyColumn(CallSite site, @Nullable Object[] arguments) {
        return holdsOnColumns(site, arguments, 2, _ -> true);
    }

    @SqlFunction(
            value = "has_column_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onColumn(CallSite site, @Nullable Object[] arguments) {
        if (isAnyNull(arguments, 3)) {
            return null;
        }
        Object named = arguments[arguments.length - 2];
        Boolean holds =
                holdsOnColumns(
                        site,
                        arguments,
                        3,
                        column ->
                                column.name().equals(String.valueOf(named))
                                        || Long.valueOf(column.id()).equals(named));
        if (holds == null
                && !(named instanceof Long)
                && !(arguments[arguments.length - 3] instanceof Long)) {
            throw SqlError.of(
                    SqlState.UNDEFINED_COLUMN,
                    "column \"%s\" of relation \"%s\" does not exist",
                    named,
                    arguments[arguments.length - 3]);
        }
        return holds;
    }

    @SqlFunction(
            value = "has_sequence_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onSequence(CallSite site, @Nullable Object[] arguments) {
        return holds(site, arguments, 2, Securable.SEQUENCE);
    }

    @SqlFunction(
            value = "has_function_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onFunction(CallSite site, @Nullable Object[] arguments) {
        return holds(site, arguments, 2, Securable.ROUTINE);
    }

    @SqlFunction(
            value = "has_schema_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onSchema(CallSite site, @Nullable Object[] arguments) {
        return holds(site, arguments, 2, Securable.SCHEMA);
    }

    @SqlFunction(
            value = "has_database_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onDatabase(CallSite site, @Nullable Object[] arguments) {
        return holds(site, arguments, 2, Securable.DATABASE);
    }

    @SqlFunction(
            value = "pg_has_role(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean hasRole(CallSite site, @Nullable Object[] arguments) {
        if (isAnyNull(arguments, 2)) {
            return null;
        }
        SessionView view = SessionView.of(site);
        RolePrivileges rights = asker(view, arguments, 2);
        long role = role(view, arguments[arguments.length - 2]).oid();
        return words(arguments).anyMatch(word -> hasRolePrivilege(word, rights, role));
    }

    private static boolean hasRolePrivilege(String word, RolePrivileges rights, long role) {
        return switch (word.replaceFirst("^\\w+ with (admin|grant) option$", "admin")) {
            case "member" -> rights.isSuperuser() || rights.memberships().contains(role);
            case "usage" -> rights.inherits(role);
            case "set" -> rights.mayBecome(role);
            case "admin" -> rights.administers(role);
            default -> throw unrecognized(word);
        };
    }

    @SqlFunction(
            value = "acldefault(char, oid) text[]",
            volatility = STABLE,
            coordinatorOnly = true)
    public static SqlArray initialGrants(CallSite site, String kind, long owner) {
        List<Access.Grant> grants =
                switch (kind) {
                    case "d" -> Securable.DATABASE.initialGrants(owner);
                    case "f" -> Securable.ROUTINE.initialGrants(owner);
                    case "n" -> Securable.SCHEMA.initialGrants(owner);
                    case "r" -> Securable.TABLE.initialGrants(owner);
                    case "s" -> Securable.SEQUENCE.initialGrants(owner);
                    case "T" -> Securable.TYPE.initialGrants(owner);
                    default -> List.of();
                };
        return SqlArray.of(
                SqlType.TEXT,
                new AccessText(SessionView.of(site).catalog())
                        .items(grants).stream().map(Bytes::of).toList());
    }

    /// `count` is that of the arguments after the role.
    private static @Nullable Boolean holds(
            CallSite site, @Nullable Object[] arguments, int count, Securable kind) {
        if (isAnyNull(arguments, count)) {
            return null;
        }
        SessionView view = SessionView.of(site);
        RolePrivileges rights = asker(view, arguments, count);
        long object = oidOf(view, kind, arguments[arguments.length - count]);
        boolean builtIn =
                view.catalog().findRelation(object).isEmpty()
                        && view.catalog().find(object).isEmpty();
        if (builtIn && object >= Entry.FIRST_USER_OID) {
            return null;
        }
        return words(arguments).anyMatch(word -> hasPrivilege(word, kind, rights, object, builtIn));
    }

    private static boolean hasPrivilege(
            String word, Securable kind, RolePrivileges rights, long object, boolean builtIn) {
        Privilege privilege = privilegeOf(word, kind.privileges());
        return word.endsWith(GRANT_OPTION)
                ? rights.grantorOf(object, 0, privilege).isPresent()
                : rights.holds(object, privilege)
                        || (builtIn
                                && Set.of(Privilege.SELECT, Privilege.USAGE, Privilege.EXECUTE)
                                        .contains(privilege));
    }

    /// Null if the table has none of the columns that are `asked` about.
    private static @Nullable Boolean holdsOnColumns(
            CallSite site, @Nullable Object[] arguments, int count, Predicate<Column> asked) {
        Boolean onTable = holds(site, arguments, count, Securable.TABLE);
        if (onTable == null) {
            return null;
        }
        SessionView view = SessionView.of(site);
        long oid = oidOf(view, Securable.TABLE, arguments[arguments.length - count]);
        if (!(view.catalog().find(oid).orElse(null) instanceof TypedRelation relation)) {
            return onTable;
        }
        List<Column> columns = Lists.filter(relation.columns(), asked);
        if (columns.isEmpty()) {
            return null;
        }
        RolePrivileges rights = asker(view, arguments, count);
        Predicate<Column> isGranted =
                column ->
                        words(arguments)
                                .anyMatch(
                                        word -> hasColumnPrivilege(word, rights, oid, column.id()));
        return Lists.any(columns, isGranted);
    }

    private static boolean hasColumnPrivilege(
            String word, RolePrivileges rights, long relation, int columnId) {
        Privilege privilege = privilegeOf(word, Privilege.OF_COLUMNS);
        return word.endsWith(GRANT_OPTION)
                ? rights.grantorOf(relation, columnId, privilege).isPresent()
                : rights.holdsOn(relation, privilege, Set.of(columnId));
    }

    private static Privilege privilegeOf(String word, List<Privilege> possible) {
        return Privilege.named(word.replace(GRANT_OPTION, ""))
                .filter(possible::contains)
                .orElseThrow(() -> unrecognized(word));
    }

    private static boolean isAnyNull(@Nullable Object[] arguments, int count) {
        if (arguments.length != count && arguments.length != count + 1) {
            throw SqlError.of(
                    SqlState.UNDEFINED_FUNCTION,
                    "this function takes %d or %d arguments",
                    count,
                    count + 1);
        }
        return Arrays.asList(arguments).contains(null);
    }

    private static RolePrivileges asker(SessionView view, @Nullable Object[] arguments, int count) {
        RolePrivileges own = view.rights();
        return arguments.length == count
                ? own
                : new RolePrivileges(own.catalog(), own.database(), role(view, arguments[0]));
    }

    private static Role role(SessionView view, @Nullable Object name) {
        String text = String.valueOf(name);
        return text.equals("public")
                ? Role.named(Role.PUBLIC, text)
                : (name instanceof Long oid
                                ? view.catalog().findRole(oid)
                                : view.catalog().findRole(text))
                        .orElseThrow(() -> noSuchRole(text));
    }

    private static SqlError noSuchRole(String text) {
        return SqlError.of(SqlState.UNDEFINED_OBJECT, "role \"%s\" does not exist", text);
    }

    private static long oidOf(SessionView view, Securable kind, @Nullable Object name) {
        String text = String.valueOf(name);
        return name instanceof Long oid
                ? oid
                : switch (kind) {
                    case DATABASE ->
                            view.catalog()
                                    .findDatabase(text)
                                    .orElseThrow(() -> noSuchDatabase(text))
                                    .oid();
                    case ROUTINE -> view.names().oidOf(TypeKind.REGPROCEDURE, text);
                    case SCHEMA ->
                            view.names().oidOf(TypeKind.REGNAMESPACE, Keywords.quoteIfNeeded(text));
                    case TABLE, SEQUENCE, TYPE -> view.names().oidOf(TypeKind.REGCLASS, text);
                };
    }

    private static SqlError noSuchDatabase(String text) {
        return SqlError.of(SqlState.INVALID_CATALOG_NAME, "database \"%s\" does not exist", text);
    }

    private static Stream<String> words(@Nullable Object[] arguments) {
        return Stream.of(
                        String.valueOf(arguments[arguments.length - 1])
                                .toLowerCase(Locale.ROOT)
                                .split(",", -1))
                .map(String::strip);
    }

    private static SqlError unrecognized(String word) {
        return SqlError.of(
                SqlState.INVALID_PARAMETER_VALUE, "unrecognized privilege type: \"%s\"", word);
    }

    @SqlFunction(
            value = "row_security_active(oid) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static boolean rowSecurityActive(CallSite site, long relation) {
        SessionView view = SessionView.of(site);
        return view.catalog().find(relation).orElse(null) instanceof Table table
                && view.rights().isBoundByPolicies(table);
    }

    @SqlFunction(
            value = "row_security_active(text) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static boolean rowSecurityActiveByName(CallSite site, String name) {
        return rowSecurityActive(
                site,
                new ObjectNames(SessionView.of(site)::planning)
                        .relation(Parser.qualifiedName(name))
                        .oid());
    }
}
