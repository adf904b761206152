package io.coppice.coordinator.ddl.role;

import io.coppice.catalog.model.CompositeRelation;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.engine.collect.Lists;
import io.coppice.planner.Planner;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.StatementDescription;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import java.util.List;
import java.util.Optional;

/// Refuses DDL that the current role may not run, before any of it is done or any lock is taken.
/// What does not exist passes here, for the statement itself to report. What only the work
/// itself finds is checked there: the schema of a new object, a referenced table, a table that TRUNCATE
/// cascades to.
public record DdlPrivileges(DdlContext context, RolePrivileges rights) {
    public void check(Ddl ddl) {
        switch (ddl) {
            case Ddl.CreateDatabase _ -> requireCreateDatabase(rights, "create");
            case Ddl.AlterDatabase alter ->
                    own(Ddl.ObjectKind.DATABASE, QualifiedName.of(alter.name(), 0));
            case Ddl.CreateSchema _ -> rights.require(rights.database(), Privilege.CREATE);
            case Ddl.CreateTable create -> {
                replaced(create.head());
                create.likes().forEach(like -> require(like.table(), Privilege.SELECT));

                if (create.partitionOf() != null) {
                    own(create.partitionOf().parent());
                }
            }
            case Ddl.CreateTableAs create -> {
                replaced(create.head());
                rights.require(
                        context.host()
                                .queryBinding()
                                .describe(create.query().node(), context.planning())
                                .needs());
            }
            case Ddl.CreateView create -> mayName(create.query());
            case Ddl.CreateMaterializedView(var definition) -> mayName(definition.query().node());
            case Ddl.AlterMaterializedView(var change) -> own(change.name());
            case Ddl.Refresh refresh -> require(refresh.name(), Privilege.MAINTAIN);
            case Ddl.OfRoutine _,
                    Ddl.OfExtension _,
                    Ddl.OfTrigger _,
                    Ddl.OfPolicy _,
                    Ddl.CreateSequence _,
                    Ddl.CreateEnum _,
                    Ddl.CreateComposite _,
                    Ddl.CreateDomain _ -> {}
            case Ddl.AlterView alter -> own(alter.name());
            case Ddl.AlterComposite alter -> own(alter.name());
            case Ddl.AlterDomain alter -> own(Ddl.ObjectKind.DOMAIN, alter.name());
            case Ddl.CreateIndex create -> index(create.table());
            case Ddl.CreateProjection create -> index(create.table());
            case Ddl.TuneIndex tune -> own(tune.index());
            case Ddl.AttachIndex attach -> {
                own(attach.parent());
                own(attach.child());
            }
            case Ddl.AlterSequence alter -> own(alter.name());
            case Ddl.AddEnumLabel add -> own(Ddl.ObjectKind.TYPE, add.type());
            case Ddl.RenameEnumLabel rename -> own(Ddl.ObjectKind.TYPE, rename.type());
            case Ddl.AlterTable alter -> {
                own(alter.name());
                for (AlterAction action : alter.actions()) {
                    if (action instanceof AlterAction.AttachPartition attach) {
                        own(attach.partition());
                    }
                }
            }
            case Ddl.Rename rename -> {
                own(rename.kind(), rename.name());
                switch (rename.kind()) {
                    case DATABASE -> requireCreateDatabase(rights, "rename");
                    case SCHEMA -> rights.require(rights.database(), Privilege.CREATE);
                    default ->
                            schemaOf(rename.kind(), rename.name())
                                    .ifPresent(new NewNames(context)::requireCreateIn);
                }
            }
            case Ddl.SetSchema move -> {
                own(move.kind(), move.name());
                new ObjectLookup(context)
                        .findSchema(move.schema())
                        .ifPresent(new NewNames(context)::requireCreateIn);
            }
            case Ddl.Comment comment -> own(comment.kind(), comment.name());
            case Ddl.Drop drop ->
                    drop.names().stream()
                            .filter(name -> schemaIfOwned(drop, name).isEmpty())
                            .forEach(name -> own(drop.kind(), name));
            case Ddl.Truncate truncate ->
                    truncate.tables().forEach(table -> require(table.name(), Privilege.TRUNCATE));
        }
    }

    private void mayName(Query stored) {
        StatementDescription query =
                Planner.describe(stored, List.of(), context.planning().withoutRowSecurity());
        rights.require(Lists.filter(query.needs(), need -> need.privilege() == Privilege.USAGE));
    }

    private Optional<Schema> schemaIfOwned(Ddl.Drop drop, QualifiedName name) {
        return schemaOf(drop.kind(), name).filter(schema -> rights.owns(schema.oid()));
    }

    static void requireCreateDatabase(RolePrivileges rights, String verb) {
        if (!rights.isSuperuser() && !rights.role().has(Role.Attribute.CREATEDB)) {
            throw RolePrivileges.denied("permission denied to %s database", verb);
        }
    }

    private void replaced(Ddl.TableHead head) {
        if (head.orReplace()) {
            Schema schema = new NewNames(context).schemaForNew(head.name(), head.persistence());
            context.catalog()
                    .findRelation(schema.oid(), head.name().name())
                    .ifPresent(old -> rights.requireOwner(old.oid()));
        }
    }

    private void index(QualifiedName table) {
        own(table);
        schemaOf(Ddl.ObjectKind.TABLE, table).ifPresent(new NewNames(context)::requireCreateIn);
    }

    private void require(QualifiedName name, Privilege privilege) {
        new ObjectLookup(context)
                .findRelation(name)
                .filter(relation -> !(relation instanceof CompositeRelation))
                .ifPresent(relation -> rights.require(relation.oid(), privilege));
    }

    private void own(QualifiedName relation) {
        own(Ddl.ObjectKind.TABLE, relation);
    }

    private void own(Ddl.ObjectKind kind, QualifiedName name) {
        Optional<Long> oid =
                switch (kind) {
                    case DATABASE -> context.catalog().findDatabase(name.name()).map(Database::oid);
                    case SCHEMA ->
                            new ObjectLookup(context).findSchema(name.name()).map(Schema::oid);
                    case TYPE, DOMAIN ->
                            new ObjectLookup(context).findType(name).map(NamedType::oid);
                    case TABLE,
                            VIEW,
                            MATERIALIZED_VIEW,
                            INDEX,
                            PROJECTION,
                            SEQUENCE,
                            COLUMN,
                            CONSTRAINT ->
                            new ObjectLookup(context).findRelation(name).map(Relation::oid);
                };
        oid.ifPresent(rights::requireOwner);
    }

    private Optional<Schema> schemaOf(Ddl.ObjectKind kind, QualifiedName name) {
        return switch (kind) {
            case DATABASE, SCHEMA -> Optional.empty();
            case TYPE, DOMAIN ->
                    new ObjectLookup(context)
                            .findType(name)
                            .map(type -> context.catalog().schema(type.schema()));
            case TABLE, VIEW, MATERIALIZED_VIEW, INDEX, PROJECTION, SEQUENCE, COLUMN, CONSTRAINT ->
                    new ObjectLookup(context).findRelation(name).map(context.catalog()::schemaOf);
        };
    }
}
