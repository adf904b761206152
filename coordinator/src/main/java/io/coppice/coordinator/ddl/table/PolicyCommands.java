package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Policy;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.RowSecurity;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.ddl.object.CommentCommands;
import io.coppice.coordinator.ddl.role.Roles;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.definition.PolicyConditions;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.PolicyCommand;
import io.coppice.sql.ast.RoleName;
import java.util.List;

/// The statements about row security, all of which are for a table's owner.
public record PolicyCommands(DdlContext context) {
    /// Returns the command tag.
    public String run(PolicyCommand command) {
        switch (command) {
            case PolicyCommand.Create create -> create(create);
            case PolicyCommand.Alter alter -> alter(alter);
            case PolicyCommand.Rename rename -> rename(rename);
            case PolicyCommand.Comment comment ->
                    new CommentCommands(context)
                            .setComment(
                                    require(owned(comment), comment.name()).oid(),
                                    Comments.ITSELF,
                                    comment.text());
            case PolicyCommand.Drop drop -> drop(drop);
        }
        return switch (command) {
            case PolicyCommand.Create _ -> "CREATE POLICY";
            case PolicyCommand.Alter _, PolicyCommand.Rename _ -> "ALTER POLICY";
            case PolicyCommand.Comment _ -> "COMMENT";
            case PolicyCommand.Drop _ -> "DROP POLICY";
        };
    }

    void apply(long oid, AlterAction.SwitchRowSecurity action) {
        RowSecurity old = context.table(oid).rowSecurity();
        RowSecurity changed =
                switch (action.change()) {
                    case ENABLE -> new RowSecurity(true, old.forced(), old.policies());
                    case DISABLE -> new RowSecurity(false, old.forced(), old.policies());
                    case FORCE -> new RowSecurity(old.enabled(), true, old.policies());
                    case NO_FORCE -> new RowSecurity(old.enabled(), false, old.policies());
                };
        context.edit(oid, draft -> draft.rowSecurity = changed);
    }

    private void create(PolicyCommand.Create statement) {
        Policy.Command command = Policy.Command.valueOf(statement.applies().name());
        requireFitting(
                command, statement.clauses(), "WITH CHECK cannot be applied to SELECT or DELETE");
        Table table = owned(statement);
        Policy blank =
                new Policy(
                        context.editor().newOid(),
                        statement.name(),
                        statement.permissive(),
                        command,
                        List.of(Role.PUBLIC),
                        null,
                        null);
        Policy policy = changed(table, blank, statement.clauses());
        requireFree(table, statement.name());
        put(table, policy);
    }

    private void alter(PolicyCommand.Alter statement) {
        Table table = owned(statement);
        Policy old = require(table, statement.name());
        requireFitting(
                old.command(),
                statement.clauses(),
                "only USING expression allowed for SELECT, DELETE");
        put(table, changed(table, old, statement.clauses()));
    }

    private static void requireFitting(
            Policy.Command command, PolicyCommand.Clauses clauses, String needlessCheck) {
        if (clauses.check() != null
                && (command == Policy.Command.SELECT || command == Policy.Command.DELETE)) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "%s", needlessCheck);
        }
        if (clauses.using() != null && command == Policy.Command.INSERT) {
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR, "only WITH CHECK expression allowed for INSERT");
        }
    }

    private Policy changed(Table table, Policy old, PolicyCommand.Clauses clauses) {
        return new Policy(
                old.oid(),
                old.name(),
                old.permissive(),
                old.command(),
                clauses.roles().isEmpty() ? old.roles() : roles(clauses.roles()),
                clauses.using() == null ? old.using() : define(table, clauses.using()),
                clauses.check() == null ? old.check() : define(table, clauses.check()));
    }

    private List<Long> roles(List<RoleName> names) {
        List<Long> oids = Lists.map(names, new Roles(context)::grantee);
        if (oids.size() > 1 && oids.contains(Role.PUBLIC)) {
            context.host()
                    .warn(
                            SqlError.of(
                                            SqlState.INVALID_PARAMETER_VALUE,
                                            "ignoring specified roles other than PUBLIC")
                                    .hint("All roles are members of the PUBLIC role."));
            return List.of(Role.PUBLIC);
        }
        return oids;
    }

    private Definition define(Table table, Expression condition) {
        Definition defined = PolicyConditions.define(table, condition, context.planning());

        defined.references().forEach(used -> context.lock(used.entry(), TableLock.ACCESS_SHARE));
        return defined;
    }

    private void rename(PolicyCommand.Rename statement) {
        Table table = owned(statement);
        requireFree(table, statement.newName());
        Policy old = require(table, statement.name());
        put(
                table,
                new Policy(
                        old.oid(),
                        statement.newName(),
                        old.permissive(),
                        old.command(),
                        old.roles(),
                        old.using(),
                        old.check()));
    }

    private void drop(PolicyCommand.Drop statement) {
        if (new ObjectLookup(context).findRelation(statement.table()).isEmpty()) {
            context.failOrSkip(statement.ifExists(), ObjectLookup.noRelation(statement.table()));
            return;
        }
        Table table = owned(statement);
        table.rowSecurity()
                .find(statement.name())
                .ifPresentOrElse(
                        old ->
                                new DropCascade(context, false)
                                        .drop(
                                                List.of(
                                                        ObjectAddress.policy(
                                                                table.oid(), old.oid()))),
                        () ->
                                context.failOrSkip(
                                        statement.ifExists(), missing(table, statement.name())));
    }

    private void put(Table table, Policy policy) {
        context.edit(table.oid(), draft -> draft.rowSecurity = draft.rowSecurity.with(policy));
    }

    private Table owned(PolicyCommand statement) {
        Relation relation = new ObjectLookup(context).relation(statement.table());
        context.rights().requireOwner(relation.oid());
        Table table = ObjectLookup.asTable(relation);
        context.lock(table.oid(), TableLock.ACCESS_EXCLUSIVE);
        return table;
    }

    private static Policy require(Table table, String name) {
        return table.rowSecurity().find(name).orElseThrow(() -> missing(table, name));
    }

    private static void requireFree(Table table, String name) {
        if (table.rowSecurity().find(name).isPresent()) {
            throw SqlError.of(
                    SqlState.DUPLICATE_OBJECT,
                    "policy \"%s\" for table \"%s\" already exists",
                    name,
                    table.name());
        }
    }

    private static SqlError missing(Table table, String name) {
        return SqlError.of(
                SqlState.UNDEFINED_OBJECT,
                "policy \"%s\" for table \"%s\" does not exist",
                name,
                table.name());
    }
}
