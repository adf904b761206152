package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.CommandTag;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.DdlHost;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.drop.DropCascade;
import io.coppice.coordinator.ddl.object.AlterViewCommand;
import io.coppice.coordinator.ddl.object.CommentCommands;
import io.coppice.coordinator.ddl.object.CompositeCommands;
import io.coppice.coordinator.ddl.object.DatabaseCommands;
import io.coppice.coordinator.ddl.object.DomainCommands;
import io.coppice.coordinator.ddl.object.EnumCommands;
import io.coppice.coordinator.ddl.object.ExtensionCommands;
import io.coppice.coordinator.ddl.object.NamespaceCommands;
import io.coppice.coordinator.ddl.object.RoutineCommands;
import io.coppice.coordinator.ddl.object.SequenceCommands;
import io.coppice.coordinator.ddl.object.ViewCommands;
import io.coppice.coordinator.ddl.role.DdlPrivileges;
import io.coppice.coordinator.ddl.role.GrantCommands;
import io.coppice.coordinator.ddl.role.MembershipCommands;
import io.coppice.coordinator.ddl.role.OwnerCommands;
import io.coppice.coordinator.ddl.role.RoleCommands;
import io.coppice.coordinator.ddl.storage.InternalQueries;
import io.coppice.coordinator.ddl.storage.ShardPlacement;
import io.coppice.coordinator.ddl.storage.TableRewriter;
import io.coppice.coordinator.ddl.table.AlterTableCommand;
import io.coppice.coordinator.ddl.table.CreateTableCommand;
import io.coppice.coordinator.ddl.table.IndexAttachment;
import io.coppice.coordinator.ddl.table.IndexCommands;
import io.coppice.coordinator.ddl.table.MaterializedViewCommands;
import io.coppice.coordinator.ddl.table.PolicyCommands;
import io.coppice.coordinator.ddl.table.RefreshCommand;
import io.coppice.coordinator.ddl.table.TriggerCommands;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.AccessControl;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Utility;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/// Runs DDL, and the commands and functions that act on whole tables, for one attempt at a statement.
public final class DdlRunner {
    private final DdlContext context;

    public DdlRunner(StatementScope scope, DdlHost host) {
        context = new DdlContext(scope, host);
    }

    public CommandTag run(Ddl statement) {
        if (!context.rights().isSuperuser()) {
            new DdlPrivileges(context, context.rights()).check(statement);
        }
        return switch (statement) {
            case Ddl.CreateDatabase create ->
                    done("CREATE DATABASE", () -> new DatabaseCommands(context).create(create));
            case Ddl.AlterDatabase alter ->
                    done("ALTER DATABASE", () -> new DatabaseCommands(context).alter(alter));
            case Ddl.OfExtension(var command) ->
                    CommandTag.of(new ExtensionCommands(context).run(command));
            case Ddl.OfTrigger(var command) ->
                    CommandTag.of(new TriggerCommands(context).run(command));
            case Ddl.OfPolicy(var command) ->
                    CommandTag.of(new PolicyCommands(context).run(command));
            case Ddl.OfRoutine(var command) ->
                    CommandTag.of(new RoutineCommands(context).run(command));
            case Ddl.CreateSchema create ->
                    done("CREATE SCHEMA", () -> new NamespaceCommands(context).create(create));
            case Ddl.CreateTable create ->
                    done("CREATE TABLE", () -> new CreateTableCommand(context).create(create));
            case Ddl.CreateTableAs create -> new CreateTableCommand(context).create(create);
            case Ddl.CreateView create ->
                    done("CREATE VIEW", () -> new ViewCommands(context).create(create));
            case Ddl.CreateMaterializedView(var definition) ->
                    new MaterializedViewCommands(context).create(definition);
            case Ddl.AlterMaterializedView(var change) ->
                    done(
                            "ALTER MATERIALIZED VIEW",
                            () -> AlterTableCommand.alterMaterializedView(context, change));
            case Ddl.Refresh refresh ->
                    done(
                            "REFRESH MATERIALIZED VIEW",
                            () -> new RefreshCommand(context).run(refresh));
            case Ddl.AlterView alter ->
                    done("ALTER VIEW", () -> new AlterViewCommand(context).alter(alter));
            case Ddl.CreateIndex create ->
                    done("CREATE INDEX", () -> new IndexCommands(context).create(create));
            case Ddl.CreateProjection create ->
                    done("CREATE PROJECTION", () -> new IndexCommands(context).create(create));
            case Ddl.CreateSequence create ->
                    done("CREATE SEQUENCE", () -> new SequenceCommands(context).create(create));
            case Ddl.AlterSequence alter ->
                    done("ALTER SEQUENCE", () -> new SequenceCommands(context).alter(alter));
            case Ddl.CreateEnum create ->
                    done("CREATE TYPE", () -> new EnumCommands(context).create(create));
            case Ddl.AddEnumLabel add ->
                    done("ALTER TYPE", () -> new EnumCommands(context).addLabel(add));
            case Ddl.RenameEnumLabel rename ->
                    done("ALTER TYPE", () -> new EnumCommands(context).renameLabel(rename));
            case Ddl.CreateComposite create ->
                    done("CREATE TYPE", () -> new CompositeCommands(context).create(create));
            case Ddl.AlterComposite alter ->
                    done("ALTER TYPE", () -> new CompositeCommands(context).alter(alter));
            case Ddl.CreateDomain create ->
                    done("CREATE DOMAIN", () -> new DomainCommands(context).create(create));
            case Ddl.AlterDomain alter ->
                    done("ALTER DOMAIN", () -> new DomainCommands(context).alter(alter));
            case Ddl.AlterTable alter ->
                    done("ALTER TABLE", () -> AlterTableCommand.alter(context, alter));
            case Ddl.AttachIndex attach ->
                    done("ALTER INDEX", () -> new IndexAttachment(context).attach(attach));
            case Ddl.TuneIndex tune ->
                    done("ALTER INDEX", () -> new IndexCommands(context).tune(tune));
            case Ddl.Rename rename ->
                    done(
                            "ALTER " + rename.kind(),
                            () -> new RenameCommands(context).rename(rename));
            case Ddl.SetSchema move ->
                    done("ALTER " + move.kind(), () -> new RenameCommands(context).move(move));
            case Ddl.Comment comment ->
                    done("COMMENT", () -> new CommentCommands(context).comment(comment));
            case Ddl.Drop drop ->
                    done("DROP " + drop.kind(), () -> new DropCommands(context).drop(drop));
            case Ddl.Truncate truncate ->
                    done("TRUNCATE TABLE", () -> new TableRewriter(context).truncate(truncate));
        };
    }

    public CommandTag run(AccessControl statement) {
        RoleCommands roles = new RoleCommands(context);
        return switch (statement) {
            case AccessControl.CreateRole create -> done("CREATE ROLE", () -> roles.create(create));
            case AccessControl.AlterRole alter -> done("ALTER ROLE", () -> roles.alter(alter));
            case AccessControl.RenameRole rename -> done("ALTER ROLE", () -> roles.rename(rename));
            case AccessControl.SetSessionDefault set ->
                    done(
                            set.role() == null ? "ALTER DATABASE" : "ALTER ROLE",
                            () -> roles.set(set));
            case AccessControl.DropRoles drop -> done("DROP ROLE", () -> roles.drop(drop));
            case AccessControl.GrantRoles grant ->
                    done("GRANT ROLE", () -> new MembershipCommands(context).grant(grant));
            case AccessControl.RevokeRoles revoke ->
                    done("REVOKE ROLE", () -> new MembershipCommands(context).revoke(revoke));
            case AccessControl.ChangePrivileges change ->
                    done(
                            change.change().grants() ? "GRANT" : "REVOKE",
                            () -> new GrantCommands(context).change(change));
            case AccessControl.ChangeRoutinePrivileges change ->
                    done(
                            change.change().grants() ? "GRANT" : "REVOKE",
                            () -> new GrantCommands(context).change(change));
            case AccessControl.ChangeDefaults change ->
                    done(
                            "ALTER DEFAULT PRIVILEGES",
                            () -> new GrantCommands(context).change(change));
            case AccessControl.SetOwner give ->
                    done("ALTER " + give.kind(), () -> new OwnerCommands(context).give(give));
            case AccessControl.ReassignOwned reassign ->
                    done("REASSIGN OWNED", () -> new OwnerCommands(context).reassign(reassign));
            case AccessControl.DropOwned drop ->
                    done("DROP OWNED", () -> new OwnerCommands(context).dropOwned(drop));
        };
    }

    private static CommandTag done(String tag, Runnable work) {
        work.run();
        return CommandTag.of(tag);
    }

    public VacuumCommand vacuum(Utility.Vacuum statement) {
        return new VacuumCommand(context, statement);
    }

    /// LOCK TABLE. Returns the command tag.
    public String lock(Utility.LockTables statement) {
        for (FromItem.Table item : statement.tables()) {
            Relation relation = new ObjectLookup(context).relation(item.name());
            lock(
                    context.rights(),
                    relation,
                    item.only(),
                    TableLock.valueOf(statement.mode().name()),
                    statement.nowait());
        }
        return "LOCK TABLE";
    }

    private void lock(
            RolePrivileges rights,
            Relation relation,
            boolean only,
            TableLock mode,
            boolean nowait) {
        if (!(relation instanceof View
                || (relation instanceof Table table && !table.isMaterializedView()))) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE, "cannot lock relation \"%s\"", relation.name());
        }
        boolean weakEnough =
                (mode == TableLock.ACCESS_SHARE && rights.holds(relation.oid(), Privilege.SELECT))
                        || (mode.compareTo(TableLock.ROW_EXCLUSIVE) <= 0
                                && rights.holds(relation.oid(), Privilege.INSERT));
        if (!weakEnough) {
            rights.require(
                    relation.oid(),
                    Privilege.UPDATE,
                    Privilege.DELETE,
                    Privilege.TRUNCATE,
                    Privilege.MAINTAIN);
        }
        if (only) {
            context.scope().lockOnly(relation.oid(), mode, nowait);
        } else {
            context.scope().lock(relation.oid(), mode, nowait);
        }
        if (relation instanceof View view) {
            RolePrivileges owner =
                    view.readsAsInvoker()
                            ? context.rights()
                            : rights.of(context.catalog().access(view.oid()).owner());
            for (long oid : view.query().relationsRead()) {
                Relation read = context.catalog().findRelation(oid).orElseThrow();
                if (!(read instanceof Table table && table.isMaterializedView())) {
                    lock(owner, read, false, mode, nowait);
                }
            }
        }
    }

    /// @param colocateWith `default`, `none` or the name of a table
    public void distribute(
            long table,
            String column,
            String colocateWith,
            @Nullable Integer shardCount,
            String hashFunction) {
        new ShardPlacement(context)
                .distribute(table, column, colocateWith, shardCount, hashFunction);
    }

    public void makeReference(long table) {
        new ShardPlacement(context).makeReference(table);
    }

    public void undistribute(long table) {
        new ShardPlacement(context).undistribute(table);
    }

    public void reshard(long table, int shardCount) {
        new ShardPlacement(context).reshard(table, shardCount);
    }

    /// The id of the shard that has, or would have, the rows with a distribution key.
    /// See [InternalQueries#largestShare].
    public OptionalDouble largestShare(Table table, Column column) {
        return new InternalQueries(context).largestShare(table, column);
    }

    public long shardIdOf(long table, SqlType type, @Nullable Object key) {
        return new ShardPlacement(context).shardIdOf(table, type, key);
    }

    /// DISCARD TEMP.
    public void discardTemporary() {
        new ObjectLookup(context)
                .findSchema(NameResolver.TEMPORARY_ALIAS)
                .ifPresent(
                        schema ->
                                new DropCascade(context, true)
                                        .dropQuietly(context.catalog().entriesIn(schema.oid())));
    }
}
