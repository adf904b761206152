package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.BaseType;
import io.coppice.catalog.model.Cast;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.CompositeRelation;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Dependency;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Extension;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Operator;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.catalog.model.UserType;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.object.AvailableExtension;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.SystemSchema;
import io.coppice.engine.types.CompositeType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// `pg_depend`: the dependency graph, in the terms of PostgreSQL's catalogs. There a view's query is a rule of
/// its own, which `pg_rewrite` lists.
final class Dependencies {
    private static final long PG_REWRITE = 2618;

    record Address(long catalog, long oid, int column) {}

    /// @param kind `deptype`
    private record Row(Address dependent, Address referenced, char kind) {}

    private final CatalogObjects objects;
    private final Catalog catalog;
    private final List<Row> rows = new ArrayList<>();

    private Dependencies(CatalogObjects objects) {
        this.objects = objects;
        catalog = objects.catalog();
    }

    static SystemRelation<?> relation() {
        return SystemRelation.of(
                        "pg_depend", 2608, view -> new Dependencies(CatalogObjects.of(view)).all())
                .column("classid oid", row -> row.dependent().catalog())
                .column("objid oid", row -> row.dependent().oid())
                .column("objsubid int4", row -> row.dependent().column())
                .column("refclassid oid", row -> row.referenced().catalog())
                .column("refobjid oid", row -> row.referenced().oid())
                .column("refobjsubid int4", row -> row.referenced().column())
                .column("deptype char", Row::kind);
    }

    static SystemRelation<?> rules() {
        return SystemRelation.of(
                        "pg_rewrite",
                        PG_REWRITE,
                        view ->
                                CatalogObjects.of(view)
                                        .userRelations()
                                        .filter(row -> row.rule().isPresent()))
                .column("oid oid", CatalogObjects.Listed::rule)
                .constant("rulename name", "_RETURN")
                .column("ev_class oid", CatalogObjects.Listed::oid)
                .constant("ev_type char", '1')
                .constant("ev_enabled char", 'O')
                .constant("is_instead bool", true);
    }

    private Stream<Row> all() {
        for (Schema schema : catalog.schemas(objects.database())) {
            for (Entry entry : catalog.entriesIn(schema.oid())) {
                catalog.dependencies().from(entry).forEach(edge -> add(entry, edge));
                addParts(entry);
            }
        }
        for (Cast cast : catalog.casts(objects.database())) {
            catalog.dependencies().from(cast).forEach(edge -> add(cast, edge));
        }
        objects.rules().filter(rule -> rule.kind() != 'c').forEach(this::addRule);
        addOwnExtension();
        OperatorClassCatalog.owners(catalog, objects.database())
                .forEach(
                        (oid, extension) ->
                                rows.add(
                                        new Row(
                                                new Address(
                                                        OperatorClassCatalog.PG_OPCLASS, oid, 0),
                                                new Address(
                                                        ExtensionCatalogs.PG_EXTENSION,
                                                        extension,
                                                        0),
                                                'e')));
        return rows.stream();
    }

    private void addOwnExtension() {
        Address extension =
                new Address(ExtensionCatalogs.PG_EXTENSION, AvailableExtension.OWN.fixedOid(), 0);
        SystemSchema schema = SystemSchema.COPPICE;
        rows.add(
                new Row(
                        new Address(RelationCatalogs.PG_NAMESPACE, schema.oid(), 0),
                        extension,
                        'e'));
        objects.system()
                .all()
                .filter(view -> view.schema().equals(schema.sqlName()))
                .forEach(view -> rows.add(new Row(relation(view.oid()), extension, 'e')));
    }

    private void add(Entry entry, Dependency edge) {
        Address referenced = addressOf(edge.referenced());
        boolean ofSchema = referenced.catalog() == RelationCatalogs.PG_NAMESPACE;
        Address dependent =
                ruleOf(entry)
                        .filter(
                                _ ->
                                        edge.dependent().kind() == ObjectAddress.Kind.ENTRY
                                                && !ofSchema)
                        .orElseGet(() -> addressOf(edge.dependent()));
        char kind =
                switch (edge.kind()) {
                    case NORMAL -> 'n';
                    case AUTOMATIC -> 'a';
                    case INTERNAL ->
                            referenced.catalog() == ExtensionCatalogs.PG_EXTENSION ? 'e' : 'i';
                    case PARTITION -> 'P';
                };
        if (edge.dependent().kind() == ObjectAddress.Kind.COLUMN
                && edge.kind() == Dependency.Kind.NORMAL
                && entry instanceof TypedRelation relation) {
            CompositeType row = relation.sqlType();
            referenced = type(row.parts().get(row.positionOf(dependent.column())).oid());
        }
        rows.add(new Row(dependent, referenced, kind));
        if (edge.kind() == Dependency.Kind.PARTITION) {
            rows.add(new Row(dependent, relation(entry.oid()), 'S'));
        }
        boolean ofCheck =
                edge.dependent().kind() == ObjectAddress.Kind.CONSTRAINT
                        && entry instanceof Table table
                        && table.constraint(dependent.oid()) instanceof Constraint.Check;
        if (ofCheck && referenced.column() > 0) {
            rows.add(new Row(dependent, referenced, 'n'));
        }
    }

    /// What PostgreSQL keeps as objects, and Coppice as parts of an entry.
    private void addParts(Entry entry) {
        ruleOf(entry).ifPresent(rule -> rows.add(new Row(rule, relation(entry.oid()), 'i')));
        if (entry instanceof NamedType named) {
            rows.add(new Row(type(named.arrayOid()), type(named.typeOid()), 'i'));
        }
        if (entry instanceof CompositeRelation composite) {
            rows.add(new Row(relation(entry.oid()), type(composite.typeOid()), 'i'));
        } else if (entry instanceof TypedRelation typed) {
            rows.add(new Row(type(typed.typeOid()), relation(entry.oid()), 'i'));
        }
    }

    private static Optional<Address> ruleOf(Entry entry) {
        return switch (entry) {
            case View view -> Optional.of(new Address(PG_REWRITE, view.rule(), 0));
            case Table table ->
                    Optional.ofNullable(table.materialization())
                            .map(own -> new Address(PG_REWRITE, own.rule(), 0));
            default -> Optional.empty();
        };
    }

    private void addRule(CatalogObjects.Rule rule) {
        Address self = new Address(RelationCatalogs.PG_CONSTRAINT, rule.oid(), 0);
        if (rule.stored() == null) {
            ObjectAddress column =
                    ObjectAddress.column(rule.table().oid(), rule.columnIds().getFirst());
            rows.add(new Row(self, addressOf(column), 'a'));
            return;
        }
        objects.parentOf(rule)
                .ifPresent(
                        parent -> {
                            Address above =
                                    new Address(RelationCatalogs.PG_CONSTRAINT, parent.oid(), 0);
                            rows.add(new Row(self, above, 'P'));
                            rows.add(new Row(self, relation(rule.table().oid()), 'S'));
                        });
    }

    private Address addressOf(ObjectAddress object) {
        return addressOf(catalog, object);
    }

    static Address addressOf(Catalog catalog, ObjectAddress object) {
        return switch (object.kind()) {
            case ENTRY ->
                    switch (catalog.find(object.entry()).orElseThrow()) {
                        case Database _ -> new Address(ActivityViews.PG_DATABASE, object.oid(), 0);
                        case Schema schema ->
                                new Address(RelationCatalogs.PG_NAMESPACE, schema.oid(), 0);
                        case UserType _, BaseType _, Domain _ -> type(object.oid());
                        case CompositeRelation composite -> type(composite.typeOid());
                        case Routine routine ->
                                new Address(RoutineCatalogs.PG_PROC, routine.oid(), 0);
                        case Extension extension ->
                                new Address(ExtensionCatalogs.PG_EXTENSION, extension.oid(), 0);
                        case Operator _ ->
                                new Address(OperatorCatalogs.PG_OPERATOR, object.oid(), 0);
                        case Cast _ -> new Address(OperatorCatalogs.PG_CAST, object.oid(), 0);
                        default -> relation(object.oid());
                    };
            case COLUMN, INDEX ->
                    new Address(RelationCatalogs.PG_CLASS, object.oid(), object.columnId());
            case DEFAULT ->
                    new Address(
                            RelationCatalogs.PG_ATTRDEF,
                            CatalogObjects.Attribute.defaultOid(object.entry(), object.columnId()),
                            0);
            case TRIGGER -> new Address(TriggerCatalogs.PG_TRIGGER, object.oid(), 0);
            case POLICY -> new Address(PolicyCatalogs.PG_POLICY, object.oid(), 0);
            case CONSTRAINT -> new Address(RelationCatalogs.PG_CONSTRAINT, object.oid(), 0);
        };
    }

    private static Address relation(long oid) {
        return new Address(RelationCatalogs.PG_CLASS, oid, 0);
    }

    private static Address type(long oid) {
        return new Address(TypeCatalogs.PG_TYPE, oid, 0);
    }
}
