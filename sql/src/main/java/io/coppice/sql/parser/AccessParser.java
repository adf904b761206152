package io.coppice.sql.parser;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Keywords;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.AccessControl.*;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.RoleName;
import io.coppice.sql.ast.RoutineCommand;
import io.coppice.sql.ast.Utility;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Roles, GRANT and REVOKE.
record AccessParser(Tokens in) {
    private static final Set<String> ROLE_KEYWORDS =
            Set.of("current_user", "current_role", "session_user");
    private static final Set<String> ATTRIBUTES =
            Keywords.words("superuser inherit createrole createdb login replication bypassrls");
    private static final Set<String> MEMBERSHIP_OPTIONS = Set.of("admin", "inherit", "set");
    private static final Set<String> OTHER_TARGETS =
            Keywords.words("domain foreign language large parameter tablespace type types");

    /// The statement that comes next, if it is one of these.
    @Nullable AccessControl statement() {
        if (in.at("grant") || in.at("revoke")) {
            return grantOrRevoke();
        }
        if (in.accept("reassign", "owned", "by")) {
            List<RoleName> roles = roles();
            in.expect("to");
            return new ReassignOwned(roles, role());
        }
        if (in.accept("drop", "owned", "by")) {
            return new DropOwned(roles(), new DropParser(in).cascade());
        }
        if (in.accept("alter", "default", "privileges")) {
            return defaults();
        }
        if (!in.peek().isOneOf(Set.of("create", "alter", "drop"))
                || !in.peek(1).isOneOf(Set.of("role", "user", "group"))
                || (in.peek(2).is("mapping") && in.peek(3).isOneOf(Set.of("for", "if")))) {
            return null;
        }
        String verb = in.take().text();
        boolean user = in.take().is("user");
        if (verb.equals("drop")) {
            boolean ifExists = in.accept("if", "exists");
            return new DropRoles(roles(), ifExists);
        }
        return verb.equals("create") ? create(user) : alter();
    }

    RoleName role() {
        return in.peek().isOneOf(ROLE_KEYWORDS)
                ? new RoleName(in.take().text(), true)
                : new RoleName(in.identifier(), false);
    }

    private List<RoleName> roles() {
        return in.list(
                () -> {
                    in.accept("group");
                    return role();
                });
    }

    private AccessControl create(boolean logsIn) {
        int position = in.position();
        String name = in.identifier();
        List<Option> options = new ArrayList<>();
        List<RoleName> memberOf = new ArrayList<>();
        List<RoleName> members = new ArrayList<>();
        List<RoleName> admins = new ArrayList<>();
        in.accept("with");
        while (!in.atStatementEnd()) {
            if (in.accept("in", "role") || in.accept("in", "group")) {
                memberOf.addAll(roles());
            } else if (in.acceptAny("role", "user")) {
                members.addAll(roles());
            } else if (in.accept("admin")) {
                admins.addAll(roles());
            } else {
                options.add(option());
            }
        }
        if (logsIn && options.stream().noneMatch(option -> option.name().equals("login"))) {
            options.add(new Option("login", List.of("true"), position));
        }
        return new CreateRole(name, options, memberOf, members, admins);
    }

    private AccessControl alter() {
        if (in.accept("all", "in", "database")) {
            return sessionDefault(null, in.identifier());
        }
        in.refuse("all");
        RoleName role = role();
        if (in.accept("rename", "to")) {
            return new RenameRole(role, in.identifier());
        }
        if (in.accept("add", "user")) {
            return new GrantRoles(List.of(role), roles(), Map.of(), null);
        }
        if (in.accept("drop", "user")) {
            return new RevokeRoles(List.of(role), roles(), null, null, false);
        }
        if (in.accept("in", "database")) {
            return sessionDefault(role, in.identifier());
        }
        if (in.at("set") || in.at("reset")) {
            return sessionDefault(role, null);
        }
        in.accept("with");
        List<Option> options = new ArrayList<>();
        while (!in.atStatementEnd()) {
            options.add(option());
        }
        return new AlterRole(role, options);
    }

    AccessControl sessionDefault(@Nullable RoleName role, @Nullable String database) {
        if (!in.at("set") && !in.at("reset")) {
            throw in.syntaxError();
        }
        return switch (new StatementParser(in).statement()) {
            case Utility.SetSetting(var name, var values, boolean local) when !local ->
                    new SetSessionDefault(role, database, name, values);
            case Utility.Reset(var name) -> new SetSessionDefault(role, database, name, List.of());
            default -> throw in.syntaxError();
        };
    }

    private Option option() {
        int position = in.position();
        if (in.accept("encrypted", "password") || in.accept("password")) {
            return new Option(
                    "password", in.accept("null") ? List.of() : List.of(in.string()), position);
        }
        if (in.accept("connection", "limit")) {
            return new Option(
                    "connection_limit", List.of(Long.toString(in.signedInteger())), position);
        }
        if (in.accept("valid", "until")) {
            return new Option("valid_until", List.of(in.string()), position);
        }
        String attribute = in.peek().text().replaceFirst("^no", "");
        if (!in.at(Token.Kind.WORD) || !ATTRIBUTES.contains(attribute)) {
            // The token is not echoed, since it may be a misplaced password.
            throw in.error("unrecognized role option");
        }
        return new Option(attribute, List.of(String.valueOf(in.take().is(attribute))), position);
    }

    private AccessControl grantOrRevoke() {
        boolean grants = in.take().is("grant");
        String revokedOption =
                !grants && in.peek(1).is("option") && in.peek(2).is("for") ? in.label() : null;
        if (revokedOption != null) {
            in.expect("option", "for");
        }
        List<AccessControl.Granted> granted = granted();
        if (!in.accept("on")) {
            return membership(grants, granted, revokedOption);
        }
        if (revokedOption != null && !revokedOption.equals("grant")) {
            throw in.syntaxError();
        }
        RoutineCommand.Kind kind =
                !in.peek(1).isOneOf(Set.of("to", "from")) && in.peek(1).isLabel()
                        ? in.acceptWord(RoutineCommand.Kind.class)
                        : null;
        if (kind != null) {
            List<RoutineCommand.Target> routines =
                    in.list(() -> new RoutineParser(in).target(kind));
            return new AccessControl.ChangeRoutinePrivileges(
                    change(grants, granted, Target.ROUTINE, revokedOption != null), routines);
        }
        RoutineCommand.Kind ofSchemas =
                in.at("all", "functions")
                        ? RoutineCommand.Kind.FUNCTION
                        : in.at("all", "procedures")
                                ? RoutineCommand.Kind.PROCEDURE
                                : RoutineCommand.Kind.ROUTINE;
        boolean wholeSchemas = in.accept("all");
        Target target = wholeSchemas ? plural() : singular();
        if (wholeSchemas) {
            in.expect("in", "schema");
        }
        boolean simple = wholeSchemas || target == Target.DATABASE || target == Target.SCHEMA;
        List<QualifiedName> names = in.list(simple ? in::unqualifiedName : in::qualifiedName);
        return new ChangePrivileges(
                change(grants, granted, target, revokedOption != null),
                names,
                wholeSchemas,
                ofSchemas);
    }

    private List<AccessControl.Granted> granted() {
        return in.accept("all", "privileges") || in.accept("all")
                ? List.of(new AccessControl.Granted(null, in.optionalNames()))
                : in.list(() -> new AccessControl.Granted(in.label(), in.optionalNames()));
    }

    private Target singular() {
        if (in.peek(1).isOneOf(Set.of("to", "from")) || !in.peek(1).isLabel()) {
            return Target.TABLE;
        }
        if (in.peek().isOneOf(OTHER_TARGETS)) {
            throw in.unsupported("a privilege on a " + in.peek().upper());
        }
        return in.expectWords(Target.class);
    }

    private Target plural() {
        if (in.peek().isOneOf(OTHER_TARGETS)) {
            throw in.unsupported("a privilege on " + in.peek().upper());
        }
        Target target =
                switch (in.peek().text()) {
                    case "tables" -> Target.TABLE;
                    case "sequences" -> Target.SEQUENCE;
                    case "schemas" -> Target.SCHEMA;
                    case "functions", "procedures", "routines" -> Target.ROUTINE;
                    default -> throw in.syntaxError();
                };
        in.take();
        return target;
    }

    private Change change(
            boolean grants,
            List<AccessControl.Granted> privileges,
            Target target,
            boolean revokesOption) {
        in.expect(grants ? "to" : "from");
        List<RoleName> grantees = roles();
        boolean option = grants ? in.accept("with", "grant", "option") : revokesOption;
        in.refuse("granted", "by");
        return new Change(
                grants,
                privileges,
                target,
                grantees,
                option,
                !grants && new DropParser(in).cascade());
    }

    private AccessControl membership(
            boolean grants, List<AccessControl.Granted> granted, @Nullable String revokedOption) {
        if (revokedOption != null && !MEMBERSHIP_OPTIONS.contains(revokedOption)) {
            throw in.syntaxError();
        }
        List<RoleName> roles = Lists.map(granted, this::grantedRole);
        in.expect(grants ? "to" : "from");
        List<RoleName> members = roles();
        Map<String, Boolean> options = new HashMap<>();
        if (grants && in.accept("with")) {
            do {
                if (!in.peek().isOneOf(MEMBERSHIP_OPTIONS)) {
                    throw in.syntaxError();
                }
                String name = in.label();
                options.put(name, in.acceptAny("option", "true"));
                if (!requireNonNull(options.get(name))) {
                    in.expect("false");
                }
            } while (in.accept(","));
        }
        RoleName grantor = in.accept("granted", "by") ? role() : null;
        return grants
                ? new GrantRoles(roles, members, options, grantor)
                : new RevokeRoles(
                        roles, members, revokedOption, grantor, new DropParser(in).cascade());
    }

    private RoleName grantedRole(AccessControl.Granted granted) {
        if (granted.word() == null) {
            throw in.syntaxError();
        }
        if (!granted.columns().isEmpty()) {
            throw SqlError.of(
                    SqlState.INVALID_GRANT_OPERATION,
                    "column names cannot be included in GRANT/REVOKE ROLE");
        }
        return new RoleName(granted.word(), false);
    }

    private AccessControl defaults() {
        List<RoleName> creators = new ArrayList<>();
        List<String> schemas = new ArrayList<>();
        while (!in.at("grant") && !in.at("revoke")) {
            if (in.accept("for", "role") || in.accept("for", "user")) {
                creators.addAll(roles());
            } else {
                in.expect("in", "schema");
                schemas.addAll(in.list(in::identifier));
            }
        }
        boolean grants = in.take().is("grant");
        boolean revokesOption = !grants && in.accept("grant", "option", "for");
        List<AccessControl.Granted> privileges = granted();
        in.expect("on");
        return new ChangeDefaults(
                change(grants, privileges, plural(), revokesOption), creators, schemas);
    }
}
