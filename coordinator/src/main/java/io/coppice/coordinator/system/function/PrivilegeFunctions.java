package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Securable;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.ObjectNames;
import io.coppice.coordinator.system.describe.Routines;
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
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Functions that ask what a role may do. The role comes first and may be left out; a role or an object
/// is a name or an oid; the privileges are a list, of which any will do.
public final class PrivilegeFunctions {
    private static final String GRANT_OPTION = " with grant option";

    private static final List<String> SYSTEM_COLUMNS =
            List.of("ctid", "xmin", "cmin", "xmax", "cmax", "tableoid");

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
        return holds(site, arguments, Securable.TABLE);
    }

    @SqlFunction(
            value = "has_any_column_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onAnyColumn(CallSite site, @Nullable Object[] arguments) {
        Question question = Question.of(site, arguments, 2, Securable.TABLE, Privilege.OF_COLUMNS);
        return (question == null || question.relation() == null)
                ? null
                : Boolean.valueOf(
                        question.holdsOn(Lists.map(question.relation().columns(), Column::id)));
    }

    @SqlFunction(
            value = "has_column_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onColumn(CallSite site, @Nullable Object[] arguments) {
        Question question = Question.of(site, arguments, 3, Securable.TABLE, Privilege.OF_COLUMNS);
        if (question == null || question.relation() == null) {
            return null;
        }
        Map<String, Integer> ids = columnIds(question.relation());
        Object named = arguments[arguments.length - 2];
        if (named instanceof Long number) {
            return Lists.any(ids.values(), id -> id == number.longValue())
                    ? Boolean.valueOf(question.holdsOn(List.of(number.intValue())))
                    : null;
        }
        Integer id = ids.get(String.valueOf(named));
        if (id == null) {
            throw SqlError.of(
                    SqlState.UNDEFINED_COLUMN,
                    "column \"%s\" of relation \"%s\" does not exist",
                    named,
                    question.relation().name());
        }
        return question.holdsOn(List.of(id));
    }

    /// By name, with those that PostgreSQL gives whatever has rows of its own.
    private static Map<String, Integer> columnIds(CatalogObjects.Listed relation) {
        Map<String, Integer> ids = new HashMap<>();
        if (relation.stored() instanceof Table || relation.stored() instanceof Sequence) {
            SYSTEM_COLUMNS.forEach(name -> ids.put(name, -1 - SYSTEM_COLUMNS.indexOf(name)));
        }
        if (relation.stored() instanceof Sequence) {
            ids.putAll(Map.of("last_value", 1, "log_cnt", 2, "is_called", 3));
        }
        relation.columns().forEach(column -> ids.put(column.name(), column.id()));
        return ids;
    }

    @SqlFunction(
            value = "has_type_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onType(CallSite site, @Nullable Object[] arguments) {
        return holds(site, arguments, Securable.TYPE);
    }

    @SqlFunction(
            value = "has_sequence_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onSequence(CallSite site, @Nullable Object[] arguments) {
        return holds(site, arguments, Securable.SEQUENCE);
    }

    @SqlFunction(
            value = "has_function_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onFunction(CallSite site, @Nullable Object[] arguments) {
        return holds(site, arguments, Securable.ROUTINE);
    }

    @SqlFunction(
            value = "has_schema_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onSchema(CallSite site, @Nullable Object[] arguments) {
        return holds(site, arguments, Securable.SCHEMA);
    }

    @SqlFunction(
            value = "has_database_privilege(variadic any) bool",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Boolean onDatabase(CallSite site, @Nullable Object[] arguments) {
        return holds(site, arguments, Securable.DATABASE);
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
        if (Lists.any(
                Arrays.asList(arguments).subList(0, arguments.length - 1),
                name -> "public".equals(String.valueOf(name)))) {
            throw noSuchRole("public");
        }
        RolePrivileges rights = asker(view, arguments, 2);
        Object named = arguments[arguments.length - 2];
        long role = named instanceof Long oid ? oid : role(view, named).oid();
        return Lists.map(words(arguments), word -> hasRolePrivilege(word, rights, role))
                .contains(true);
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

    private static @Nullable Boolean holds(
            CallSite site, @Nullable Object[] arguments, Securable kind) {
        Question question = Question.of(site, arguments, 2, kind, kind.privileges());
        if (question == null) {
            return null;
        }
        CatalogObjects.Listed relation = question.relation();
        if (kind == Securable.SEQUENCE
                && relation != null
                && !(relation.stored() instanceof Sequence)) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a sequence", relation.name());
        }
        SessionView view = SessionView.of(site);
        long oid = question.object();
        boolean exists =
                switch (kind) {
                    case TABLE, SEQUENCE -> relation != null;
                    case DATABASE -> view.catalog().find(oid).orElse(null) instanceof Database;
                    case SCHEMA ->
                            CatalogObjects.of(view)
                                    .namespaces()
                                    .anyMatch(each -> each.oid() == oid);
                    case ROUTINE -> Routines.find(view.catalog(), oid).isPresent();
                    case TYPE -> view.names().findType(oid).isPresent();
                    case OPERATOR -> false;
                };
        // PostgreSQL answers for a superuser before it looks for anything but a relation.
        boolean answers =
                exists
                        || (question.rights().isSuperuser()
                                && kind != Securable.TABLE
                                && kind != Securable.SEQUENCE);
        return answers ? Boolean.valueOf(question.holdsOn(List.of())) : null;
    }

    private record Asked(Privilege privilege, boolean toGrant) {}

    /// The arguments of one of these functions, checked.
    ///
    /// @param relation the object, if it is one
    private record Question(
            RolePrivileges rights,
            long object,
            CatalogObjects.@Nullable Listed relation,
            List<Asked> anyOf) {
        /// Null if an argument is. `count` is that of the arguments after the role.
        static @Nullable Question of(
                CallSite site,
                @Nullable Object[] arguments,
                int count,
                Securable kind,
                List<Privilege> possible) {
            if (isAnyNull(arguments, count)) {
                return null;
            }
            SessionView view = SessionView.of(site);
            RolePrivileges rights = asker(view, arguments, count);
            long object = oidOf(view, kind, arguments[arguments.length - count]);
            boolean isRelation = kind == Securable.TABLE || kind == Securable.SEQUENCE;
            return new Question(
                    rights,
                    object,
                    isRelation ? CatalogObjects.of(view).relation(object).orElse(null) : null,
                    Lists.map(
                            words(arguments),
                            word ->
                                    new Asked(
                                            privilegeOf(word, possible),
                                            word.endsWith(GRANT_OPTION))));
        }

        /// Whether it is so for the whole object, or for one of these columns.
        boolean holdsOn(List<Integer> columnIds) {
            return Lists.any(
                    Lists.append(columnIds, 0), id -> Lists.any(anyOf, asked -> holds(asked, id)));
        }

        private boolean holds(Asked asked, int columnId) {
            Privilege privilege = asked.privilege();
            long entry = rights.catalog().findType(object).map(NamedType::oid).orElse(object);
            if (asked.toGrant()) {
                return rights.grantorOf(entry, columnId, privilege).isPresent();
            }
            // Built-in objects and row types have no grants.
            boolean open =
                    relation != null
                            ? relation.stored() == null && privilege == Privilege.SELECT
                            : (privilege == Privilege.USAGE || privilege == Privilege.EXECUTE)
                                    && rights.catalog()
                                            .find(entry)
                                            .flatMap(Securable::of)
                                            .filter(kind -> kind != Securable.TABLE)
                                            .isEmpty();
            return open || rights.holdsOn(entry, privilege, Set.of(columnId));
        }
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
                    case TYPE -> view.names().oidOf(TypeKind.REGTYPE, text);
                    case TABLE, SEQUENCE, OPERATOR -> view.names().oidOf(TypeKind.REGCLASS, text);
                };
    }

    private static SqlError noSuchDatabase(String text) {
        return SqlError.of(SqlState.INVALID_CATALOG_NAME, "database \"%s\" does not exist", text);
    }

    private static List<String> words(@Nullable Object[] arguments) {
        return Stream.of(
                        String.valueOf(arguments[arguments.length - 1])
                                .toLowerCase(Locale.ROOT)
                                .split(",", -1))
                .map(String::strip)
                .toList();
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
