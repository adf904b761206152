package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.Definitions;
import io.coppice.coordinator.system.describe.SystemSchema;
import io.coppice.engine.collect.Lists;
import io.coppice.planner.access.RolePrivileges;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The standard's views of the catalog, with the columns that apply to Coppice.
final class InformationSchema {
    private record KeyColumn(CatalogObjects.Rule rule, int index) {}

    private InformationSchema() {}

    static List<SystemRelation<?>> all() {
        return List.of(
                schemata(),
                tables(),
                views(),
                sequences(),
                constraints(),
                keyColumns(),
                references(),
                constrainedColumns(),
                checks());
    }

    static <T> SystemRelation<T> view(
            String name, int number, Function<CatalogObjects, Stream<T>> items) {
        return new SystemRelation<>(
                SystemSchema.INFORMATION_SCHEMA,
                name,
                SystemSchema.INFORMATION_SCHEMA.oid() + number,
                view ->
                        items.apply(CatalogObjects.of(view))
                                .filter(item -> isShown(view.rights(), item)));
    }

    /// As the standard has it, a role is shown only the objects on which it has some privilege.
    private static boolean isShown(RolePrivileges rights, Object item) {
        long oid =
                switch (item) {
                    case CatalogObjects.Namespace namespace -> namespace.oid();
                    case CatalogObjects.Listed listed -> listed.oid();
                    case CatalogObjects.Attribute attribute -> attribute.relation().oid();
                    case CatalogObjects.Rule rule -> rule.table().oid();
                    case KeyColumn column -> column.rule().table().oid();
                    case Relation relation -> relation.oid();
                    case Domain domain -> domain.oid();
                    case CatalogObjects.DomainRule rule -> rule.domain().oid();
                    default ->
                            throw new IllegalArgumentException(item.getClass() + " has no owner");
                };
        if (rights.catalog().find(oid).isEmpty() || rights.owns(oid)) {
            return true;
        }
        return item instanceof CatalogObjects.Attribute(_, Column column)
                ? Lists.any(
                        Privilege.OF_COLUMNS,
                        privilege -> rights.holdsOn(oid, privilege, Set.of(column.id())))
                : rights.sees(oid);
    }

    static String database(SessionView view, Object unused) {
        return view.planning().environment().database();
    }

    private static SystemRelation<?> schemata() {
        return view("schemata", 1, CatalogObjects::namespaces)
                .lookup("catalog_name name", InformationSchema::database)
                .column("schema_name name", CatalogObjects.Namespace::name)
                .lookup(
                        "schema_owner name",
                        (view, namespace) -> AccessText.of(view).ownerName(namespace.oid()));
    }

    static boolean hasRows(CatalogObjects.Listed relation) {
        return "rpv".indexOf(relation.kind()) >= 0;
    }

    private static SystemRelation<?> tables() {
        return view("tables", 2, listing -> listing.relations().filter(InformationSchema::hasRows))
                .lookup("table_catalog name", InformationSchema::database)
                .column("table_schema name", row -> row.namespace().name())
                .column("table_name name", CatalogObjects.Listed::name)
                .column("table_type varchar", InformationSchema::tableType)
                .nulls(
                        "self_referencing_column_name name, reference_generation varchar, user_defined_type_catalog name, user_defined_type_schema name, user_defined_type_name name")
                .lookup(
                        "is_insertable_into varchar",
                        (view, row) -> yesOrNo(Updatability.of(view, row.stored()).hasColumns()))
                .constant("is_typed varchar", "NO")
                .nulls("commit_action varchar");
    }

    private static String tableType(CatalogObjects.Listed row) {
        return row.kind() == 'v'
                ? "VIEW"
                : row.namespace()
                                .name()
                                .startsWith(io.coppice.catalog.model.Schema.TEMPORARY_PREFIX)
                        ? "LOCAL TEMPORARY"
                        : "BASE TABLE";
    }

    private static SystemRelation<?> views() {
        return view("views", 4, listing -> listing.stored(View.class))
                .lookup("table_catalog name", InformationSchema::database)
                .lookup("table_schema name", RelationCatalogs::schemaName)
                .column("table_name name", View::name)
                .lookup(
                        "view_definition varchar",
                        (view, stored) -> new Definitions(view).query(stored.query(), false))
                .column("check_option varchar", stored -> stored.checkOption().name())
                .lookup(
                        "is_updatable varchar",
                        (view, stored) -> yesOrNo(Updatability.of(view, stored).hasColumns()))
                .lookup(
                        "is_insertable_into varchar",
                        (view, stored) -> yesOrNo(Updatability.of(view, stored).hasColumns()))
                .column(
                        "is_trigger_updatable varchar",
                        stored -> yesOrNo(stored.hasInsteadOf(Trigger.Event.UPDATE)))
                .column(
                        "is_trigger_deletable varchar",
                        stored -> yesOrNo(stored.hasInsteadOf(Trigger.Event.DELETE)))
                .column(
                        "is_trigger_insertable_into varchar",
                        stored -> yesOrNo(stored.hasInsteadOf(Trigger.Event.INSERT)));
    }

    private static SystemRelation<?> sequences() {
        return view(
                        "sequences",
                        5,
                        listing ->
                                listing.stored(Sequence.class)
                                        .filter(sequence -> isNoIdentity(sequence, listing)))
                .lookup("sequence_catalog name", InformationSchema::database)
                .lookup("sequence_schema name", RelationCatalogs::schemaName)
                .column("sequence_name name", Sequence::name)
                .column("data_type varchar", sequence -> StandardColumns.dataType(sequence.type()))
                .column(
                        "numeric_precision int4",
                        sequence -> StandardColumns.precision(sequence.type()))
                .constant("numeric_precision_radix int4", 2)
                .constant("numeric_scale int4", 0)
                .column("start_value varchar", sequence -> Long.toString(sequence.start()))
                .column("minimum_value varchar", sequence -> Long.toString(sequence.min()))
                .column("maximum_value varchar", sequence -> Long.toString(sequence.max()))
                .column("increment varchar", sequence -> Long.toString(sequence.increment()))
                .column("cycle_option varchar", sequence -> yesOrNo(sequence.cycle()));
    }

    private static boolean isNoIdentity(Sequence sequence, CatalogObjects listing) {
        return sequence.owner() == null
                || listing.catalog()
                                .table(sequence.owner().table())
                                .column(sequence.owner().columnId())
                                .identity()
                        == Column.Identity.NONE;
    }

    /// Starts a view with the names of a constraint.
    private static <T> SystemRelation<T> ofConstraint(
            SystemRelation<T> relation, Function<T, CatalogObjects.Rule> rule) {
        return relation.lookup("constraint_catalog name", InformationSchema::database)
                .lookup(
                        "constraint_schema name",
                        (view, row) -> RelationCatalogs.schemaName(view, rule.apply(row).table()))
                .column("constraint_name name", row -> rule.apply(row).name());
    }

    private static <T> SystemRelation<T> ofConstraintAndTable(
            SystemRelation<T> relation, Function<T, CatalogObjects.Rule> rule) {
        return ofConstraint(relation, rule)
                .lookup("table_catalog name", InformationSchema::database)
                .lookup(
                        "table_schema name",
                        (view, row) -> RelationCatalogs.schemaName(view, rule.apply(row).table()))
                .column("table_name name", row -> rule.apply(row).table().name());
    }

    private static SystemRelation<?> constraints() {
        return ofConstraintAndTable(
                        view(
                                "table_constraints",
                                6,
                                listing -> listing.rules().filter(rule -> rule.kind() != 'x')),
                        rule -> rule)
                .column(
                        "constraint_type varchar",
                        rule ->
                                switch (rule.kind()) {
                                    case 'p' -> "PRIMARY KEY";
                                    case 'u' -> "UNIQUE";
                                    case 'f' -> "FOREIGN KEY";
                                    default -> "CHECK";
                                })
                .column(
                        "is_deferrable varchar",
                        rule -> yesOrNo(KeyCatalogs.deferralOf(rule).isDeferrable()))
                .column("initially_deferred varchar", rule -> yesOrNo(startsDeferred(rule)))
                .constant("enforced varchar", "YES")
                .column("nulls_distinct varchar", InformationSchema::nullsDistinct);
    }

    private static boolean startsDeferred(CatalogObjects.Rule rule) {
        return KeyCatalogs.deferralOf(rule) == Deferral.INITIALLY_DEFERRED;
    }

    private static @Nullable String nullsDistinct(CatalogObjects.Rule rule) {
        return rule.stored() instanceof Constraint.Key key && !key.primary()
                ? yesOrNo(
                        rule.table().index(key.index()).uniqueness()
                                == Index.Uniqueness.NULLS_DISTINCT)
                : null;
    }

    private static SystemRelation<?> keyColumns() {
        return ofConstraintAndTable(
                        view("key_column_usage", 7, InformationSchema::keyColumns), KeyColumn::rule)
                .column("column_name name", row -> row.rule().columnNames().get(row.index()))
                .column("ordinal_position int4", row -> row.index() + 1)
                .lookup(
                        "position_in_unique_constraint int4",
                        (view, row) ->
                                row.rule()
                                        .foreignKey()
                                        .map(key -> positionInParentKey(key, view, row)));
    }

    private static int positionInParentKey(
            Constraint.ForeignKey key, SessionView view, KeyColumn row) {
        return parentIndex(view, key)
                        .leadingColumnIds()
                        .indexOf(key.parentColumns().get(row.index()))
                + 1;
    }

    private static Stream<KeyColumn> keyColumns(CatalogObjects listing) {
        return listing.rules()
                .filter(rule -> "puf".indexOf(rule.kind()) >= 0)
                .flatMap(InformationSchema::columnsOf);
    }

    private static SystemRelation<?> references() {
        return ofConstraint(
                        view(
                                "referential_constraints",
                                8,
                                listing -> listing.rules().filter(rule -> rule.kind() == 'f')),
                        rule -> rule)
                .lookup("unique_constraint_catalog name", InformationSchema::database)
                .lookup(
                        "unique_constraint_schema name",
                        (view, rule) -> rule.foreignKey().map(key -> parentSchemaName(key, view)))
                .lookup(
                        "unique_constraint_name name",
                        (view, rule) -> rule.foreignKey().map(key -> parentIndex(view, key).name()))
                .column(
                        "match_option varchar",
                        rule -> rule.foreignKey().map(key -> key.matchFull() ? "FULL" : "NONE"))
                .column(
                        "update_rule varchar",
                        rule ->
                                rule.foreignKey()
                                        .map(key -> key.onUpdate().name().replace('_', ' ')))
                .column(
                        "delete_rule varchar",
                        rule ->
                                rule.foreignKey()
                                        .map(key -> key.onDelete().name().replace('_', ' ')));
    }

    private static String parentSchemaName(Constraint.ForeignKey key, SessionView view) {
        return RelationCatalogs.schemaName(view, parentIndex(view, key));
    }

    /// For a foreign key, the columns that it refers to.
    private static SystemRelation<?> constrainedColumns() {
        return ofConstraint(
                        view(
                                "constraint_column_usage",
                                9,
                                listing ->
                                        listing.rules()
                                                .filter(rule -> rule.kind() != 'x')
                                                .flatMap(InformationSchema::columnsOf)),
                        KeyColumn::rule)
                .lookup("table_catalog name", InformationSchema::database)
                .lookup(
                        "table_schema name",
                        (view, row) ->
                                RelationCatalogs.schemaName(view, usedTable(view, row.rule())))
                .lookup("table_name name", (view, row) -> usedTable(view, row.rule()).name())
                .lookup("column_name name", InformationSchema::usedColumnName);
    }

    private static String usedColumnName(SessionView view, KeyColumn row) {
        return usedTable(view, row.rule())
                .column(
                        row.rule()
                                .foreignKey()
                                .map(Constraint.ForeignKey::parentColumns)
                                .orElse(row.rule().columnIds())
                                .get(row.index()))
                .name();
    }

    private static SystemRelation<?> checks() {
        String clause = "check_clause varchar";
        return ofConstraint(view("check_constraints", 10, InformationSchema::checks), rule -> rule)
                .lookup(clause, InformationSchema::checkClause)
                .plus(
                        view -> CatalogObjects.of(view).domainRules(),
                        rows ->
                                StandardTypes.ofConstraint(rows)
                                        .lookup(clause, InformationSchema::domainCheckClause));
    }

    private static Stream<CatalogObjects.Rule> checks(CatalogObjects listing) {
        return listing.rules().filter(rule -> rule.kind() == 'c' || rule.kind() == 'n');
    }

    private static String checkClause(SessionView view, CatalogObjects.Rule rule) {
        return rule.stored() instanceof Constraint.Check check
                ? new Definitions(view).expression(rule.table().oid(), check.condition())
                : rule.columnNames().getFirst() + " IS NOT NULL";
    }

    private static String domainCheckClause(SessionView view, CatalogObjects.DomainRule row) {
        return new Definitions(view).condition(row.rule(), false).orElse("VALUE IS NOT NULL");
    }

    private static Stream<KeyColumn> columnsOf(CatalogObjects.Rule rule) {
        return IntStream.range(0, rule.columnIds().size())
                .mapToObj(index -> new KeyColumn(rule, index));
    }

    private static Table usedTable(SessionView view, CatalogObjects.Rule rule) {
        return rule.foreignKey()
                .map(key -> view.catalog().table(key.parent()))
                .orElse(rule.table());
    }

    private static Index parentIndex(SessionView view, Constraint.ForeignKey key) {
        return view.catalog().table(key.parent()).index(key.parentIndex());
    }

    static String yesOrNo(boolean yes) {
        return yes ? "YES" : "NO";
    }
}
