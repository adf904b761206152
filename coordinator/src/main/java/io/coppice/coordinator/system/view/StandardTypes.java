package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.CompositeRelation;
import io.coppice.catalog.model.Domain;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.Definitions;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import java.util.function.Function;

/// The views of `information_schema` that describe domains and composite types.
final class StandardTypes {
    private static final String SCOPE =
            "scope_catalog name, scope_schema name, scope_name name, maximum_cardinality int4";

    private StandardTypes() {}

    private static <T> SystemRelation<T> describing(
            SystemRelation<T> relation, Function<T, SqlType> type) {
        StandardColumns.lengths(relation, type)
                .nulls(
                        "character_set_catalog name, character_set_schema name, character_set_name name")
                .nulls("collation_catalog name, collation_schema name, collation_name name");
        return StandardColumns.precisions(relation, type)
                .nulls("interval_type varchar, interval_precision int4");
    }

    private static <T> SystemRelation<T> naming(
            SystemRelation<T> relation, String prefix, Function<T, SqlType> type) {
        return relation.lookup(prefix + "_catalog name", InformationSchema::database)
                .lookup(
                        prefix + "_schema name",
                        (view, row) -> view.names().schemaOf(type.apply(row)))
                .column(prefix + "_name name", row -> type.apply(row).internalName());
    }

    static SystemRelation<?> domains() {
        SystemRelation<Domain> rows =
                InformationSchema.view("domains", 22, listing -> listing.userTypes(Domain.class));
        naming(rows, "domain", Domain::sqlType)
                .column("data_type varchar", domain -> dataType(domain.parent()));
        describing(rows, Domain::parent)
                .lookup(
                        "domain_default varchar",
                        (view, domain) -> new Definitions(view).defaultOf(domain));
        return naming(rows, "udt", Domain::parent)
                .nulls(SCOPE)
                .constant("dtd_identifier name", "1");
    }

    /// Here an array goes by its own name.
    private static String dataType(SqlType type) {
        return type.userType() == null ? type.displayName() : "USER-DEFINED";
    }

    static SystemRelation<CatalogObjects.DomainRule> ofConstraint(
            SystemRelation<CatalogObjects.DomainRule> rows) {
        return rows.lookup("constraint_catalog name", InformationSchema::database)
                .lookup(
                        "constraint_schema name",
                        (view, row) -> view.catalog().schema(row.domain().schema()).name())
                .column("constraint_name name", row -> row.rule().name());
    }

    static SystemRelation<?> domainConstraints() {
        SystemRelation<CatalogObjects.DomainRule> rows =
                ofConstraint(
                        InformationSchema.view(
                                "domain_constraints", 30, CatalogObjects::domainRules));
        return naming(rows, "domain", row -> row.domain().sqlType())
                .constant("is_deferrable varchar, initially_deferred varchar", "NO");
    }

    static SystemRelation<?> domainColumns() {
        SystemRelation<CatalogObjects.Attribute> rows =
                InformationSchema.view(
                        "column_domain_usage",
                        31,
                        listing -> listing.attributes().filter(StandardTypes::isOfDomain));
        return naming(rows, "domain", row -> row.column().type())
                .lookup("table_catalog name", InformationSchema::database)
                .column("table_schema name", row -> row.relation().namespace().name())
                .column("table_name name", row -> row.relation().name())
                .column("column_name name", row -> row.column().name());
    }

    private static boolean isOfDomain(CatalogObjects.Attribute row) {
        return InformationSchema.hasRows(row.relation())
                && row.column().type() instanceof DomainType;
    }

    static SystemRelation<?> compositeTypes() {
        SystemRelation<CompositeRelation> rows =
                InformationSchema.view(
                        "user_defined_types",
                        32,
                        listing -> listing.userTypes(CompositeRelation.class));
        return naming(rows, "user_defined_type", CompositeRelation::sqlType)
                .constant("user_defined_type_category varchar", "STRUCTURED")
                .constant("is_instantiable varchar", "YES");
    }

    static SystemRelation<?> attributes() {
        SystemRelation<CatalogObjects.Attribute> rows =
                InformationSchema.view(
                        "attributes",
                        23,
                        listing ->
                                listing.attributes().filter(row -> row.relation().kind() == 'c'));
        rows.lookup("udt_catalog name", InformationSchema::database)
                .column("udt_schema name", row -> row.relation().namespace().name())
                .column("udt_name name", row -> row.relation().name())
                .column("attribute_name name", row -> row.column().name())
                .column("ordinal_position int4", row -> row.column().id())
                .nulls("attribute_default varchar")
                .lookup(
                        "is_nullable varchar",
                        (view, row) ->
                                InformationSchema.yesOrNo(StandardColumns.isNullable(view, row)))
                .column("data_type varchar", row -> StandardColumns.dataType(row.column().type()));
        describing(rows, row -> row.column().type());
        return naming(rows, "attribute_udt", row -> row.column().type())
                .nulls(SCOPE)
                .column("dtd_identifier name", row -> Integer.toString(row.column().id()))
                .constant("is_derived_reference_attribute varchar", "NO");
    }
}
