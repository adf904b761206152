package io.coppice.coordinator.ddl;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.access.Rights;
import io.coppice.coordinator.ast.AccessControl;
import io.coppice.coordinator.ast.Ddl;
import io.coppice.coordinator.ast.Utility;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs DDL, and the commands and functions that act on whole tables, for one attempt at a statement.
public final class DdlRunner {
    private final Workbench bench;

    public DdlRunner(StatementScope scope, DdlHost host) {
        bench = new Workbench(scope, host);
    }

    /// Returns the command tag.
    public String run(Ddl statement) {
        if (!bench.rights().isSuperuser()) {
            new Permissions(bench, bench.rights()).check(statement);
        }
        return switch (statement) {
            case Ddl.CreateDatabase create ->
                    done("CREATE DATABASE", () -> new Namespaces(bench).create(create));
            case Ddl.CreateSchema create ->
                    done("CREATE SCHEMA", () -> new Namespaces(bench).create(create));
            case Ddl.CreateTable create ->
                    done("CREATE TABLE", () -> new NewTables(bench).create(create));
            case Ddl.CreateTableAs create -> new NewTables(bench).create(create);
            case Ddl.CreateView create ->
                    done("CREATE VIEW", () -> new Views(bench).create(create));
            case Ddl.CreateIndex create ->
                    done("CREATE INDEX", () -> new Indexes(bench).create(create));
            case Ddl.CreateProjection create ->
                    done("CREATE PROJECTION", () -> new Indexes(bench).create(create));
            case Ddl.CreateSequence create ->
                    done("CREATE SEQUENCE", () -> new Sequences(bench).create(create));
            case Ddl.AlterSequence alter ->
                    done("ALTER SEQUENCE", () -> new Sequences(bench).alter(alter));
            case Ddl.CreateEnum create ->
                    done("CREATE TYPE", () -> new Enums(bench).create(create));
            case Ddl.AddEnumLabel add -> done("ALTER TYPE", () -> new Enums(bench).addLabel(add));
            case Ddl.AlterTable alter ->
                    done("ALTER TABLE", () -> new Alterations(bench).alter(alter));
            case Ddl.AttachIndex attach ->
                    done("ALTER INDEX", () -> new IndexAdoption(bench).attach(attach));
            case Ddl.Rename rename ->
                    done("ALTER " + rename.kind(), () -> new Labels(bench).rename(rename));
            case Ddl.SetSchema move ->
                    done("ALTER " + move.kind(), () -> new Labels(bench).move(move));
            case Ddl.Comment comment -> done("COMMENT", () -> new Labels(bench).comment(comment));
            case Ddl.Drop drop ->
                    done(
                            "DROP " + drop.kind(),
                            () -> new Demolition(bench, drop.cascade()).drop(drop));
            case Ddl.Truncate truncate ->
                    done("TRUNCATE TABLE", () -> new Rewrites(bench).truncate(truncate));
        };
    }

    /// Returns the command tag.
    public String run(AccessControl statement) {
        Roles roles = new Roles(bench);
        return switch (statement) {
            case AccessControl.CreateRole create -> done("CREATE ROLE", () -> roles.create(create));
            case AccessControl.AlterRole alter -> done("ALTER ROLE", () -> roles.alter(alter));
            case AccessControl.RenameRole rename -> done("ALTER ROLE", () -> roles.rename(rename));
            case AccessControl.SetRoleSetting set -> done("ALTER ROLE", () -> roles.set(set));
            case AccessControl.DropRoles drop -> done("DROP ROLE", () -> roles.drop(drop));
            case AccessControl.GrantRoles grant ->
                    done("GRANT ROLE", () -> new Memberships(bench).grant(grant));
            case AccessControl.RevokeRoles revoke ->
                    done("REVOKE ROLE", () -> new Memberships(bench).revoke(revoke));
            case AccessControl.ChangePrivileges change ->
                    done(
                            change.change().grants() ? "GRANT" : "REVOKE",
                            () -> new Grants(bench).change(change));
            case AccessControl.ChangeDefaults change ->
                    done("ALTER DEFAULT PRIVILEGES", () -> new Grants(bench).change(change));
            case AccessControl.SetOwner give ->
                    done("ALTER " + give.kind(), () -> new Owners(bench).give(give));
            case AccessControl.ReassignOwned reassign ->
                    done("REASSIGN OWNED", () -> new Owners(bench).reassign(reassign));
            case AccessControl.DropOwned drop ->
                    done("DROP OWNED", () -> new Owners(bench).dropOwned(drop));
        };
    }

    private static String done(String tag, Runnable work) {
        work.run();
        return tag;
    }

    /// VACUUM, ANALYZE or both. Returns the command tag.
    public String vacuum(Utility.Vacuum statement) {
        Catalog catalog = bench.catalog();
        List<Table> asked =
                statement.tables().isEmpty()
                        ? catalog.all(Table.class).stream()
                                .filter(
                                        table ->
                                                table.parent() == null
                                                        && catalog.schemaOf(table).database()
                                                                == bench.editor().database())
                                .toList()
                        : statement.tables().stream().map(bench::table).toList();
        Rights rights = bench.rights();
        List<Table> named =
                Lists.filter(
                        asked,
                        table ->
                                rights.owns(rights.database())
                                        || rights.holds(table.oid(), Privilege.MAINTAIN));
        Lists.except(asked, named)
                .forEach(
                        table ->
                                bench.host()
                                        .warn(
                                                SqlError.of(
                                                        SqlState.WARNING,
                                                        "permission denied to %s \"%s\", skipping it",
                                                        statement.vacuum() ? "vacuum" : "analyze",
                                                        table.name())));
        named.forEach(table -> bench.lock(table.oid(), TableLock.ACCESS_SHARE));
        for (Table table :
                named.stream().flatMap(root -> catalog.withPartitions(root).stream()).toList()) {
            if (statement.vacuum()) {
                bench.editor().vacuum(table);
            }
            bench.editor().analyze(table);
        }
        return statement.vacuum() ? "VACUUM" : "ANALYZE";
    }

    /// LOCK TABLE. Returns the command tag.
    public String lock(Utility.LockTables statement) {
        statement
                .tables()
                .forEach(
                        name ->
                                lock(
                                        bench.rights(),
                                        bench.relation(name),
                                        TableLock.valueOf(statement.mode().name()),
                                        statement.nowait()));
        return "LOCK TABLE";
    }

    private void lock(Rights rights, Relation relation, TableLock mode, boolean nowait) {
        if (!(relation instanceof Table || relation instanceof View)) {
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
        bench.scope().lock(relation.oid(), mode, nowait);
        if (relation instanceof View view) {
            view.uses()
                    .forEach(
                            use ->
                                    lock(
                                            rights.of(bench.catalog().access(view.oid()).owner()),
                                            bench.catalog()
                                                    .findRelation(use.relation())
                                                    .orElseThrow(),
                                            mode,
                                            nowait));
        }
    }

    /// @param colocateWith `default`, `none` or the name of a table
    public void distribute(
            long table,
            String column,
            String colocateWith,
            @Nullable Integer shardCount,
            String hashFunction) {
        new Placement(bench).distribute(table, column, colocateWith, shardCount, hashFunction);
    }

    public void makeReference(long table) {
        new Placement(bench).makeReference(table);
    }

    public void undistribute(long table) {
        new Placement(bench).undistribute(table);
    }

    public void reshard(long table, int shardCount) {
        new Placement(bench).reshard(table, shardCount);
    }

    /// The id of the shard that has, or would have, the rows with a distribution key.
    public long shardIdOf(long table, SqlType type, @Nullable Object key) {
        return new Placement(bench).shardIdOf(table, type, key);
    }

    /// DISCARD TEMP.
    public void discardTemporary() {
        bench.findSchema(Workbench.TEMPORARY_ALIAS)
                .ifPresent(
                        schema ->
                                new Demolition(bench, true)
                                        .dropQuietly(bench.catalog().entriesIn(schema.oid())));
    }
}
