package io.coppice.coordinator.system.view;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.DomainChecks;
import io.coppice.catalog.model.Sequence;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.Definitions;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// `information_schema.columns`, and the views of the standard that describe what Coppice does not have.
public final class StandardColumns {
    private static final int MAX_BYTES_PER_CHARACTER = 4;
    private static final int UNBOUNDED_TEXT_BYTES = 1 << 30;

    private StandardColumns() {}

    static List<SystemRelation<?>> all() {
        return List.of(
                columns(),
                StandardTypes.domains(),
                StandardTypes.domainConstraints(),
                StandardTypes.domainColumns(),
                StandardTypes.compositeTypes(),
                StandardTypes.attributes());
    }

    @SqlFunction(
            value = "_pg_char_max_length(oid, int4) int4",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Long length(CallSite site, long oid, long modifier) {
        return describe(site, oid, modifier, StandardColumns::length);
    }

    @SqlFunction(
            value = "_pg_numeric_precision(oid, int4) int4",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Long precision(CallSite site, long oid, long modifier) {
        return describe(site, oid, modifier, StandardColumns::precision);
    }

    @SqlFunction(
            value = "_pg_numeric_scale(oid, int4) int4",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Long scale(CallSite site, long oid, long modifier) {
        return describe(site, oid, modifier, StandardColumns::scale);
    }

    @SqlFunction(
            value = "_pg_datetime_precision(oid, int4) int4",
            volatility = STABLE,
            coordinatorOnly = true)
    public static @Nullable Long timePrecision(CallSite site, long oid, long modifier) {
        return describe(site, oid, modifier, StandardColumns::timePrecision);
    }

    private static @Nullable Long describe(
            CallSite site, long oid, long modifier, Function<SqlType, @Nullable Integer> measure) {
        Integer value =
                measure.apply(
                        SessionView.of(site).names().type((int) oid).withModifier((int) modifier));
        return value == null ? null : value.longValue();
    }

    /// Adds the columns that give a string type's length.
    static <T> SystemRelation<T> lengths(SystemRelation<T> relation, Function<T, SqlType> typeOf) {
        Function<T, SqlType> type = typeOf.andThen(StandardColumns::measured);
        return relation.column("character_maximum_length int4", row -> length(type.apply(row)))
                .column("character_octet_length int4", row -> octets(type.apply(row)));
    }

    /// Adds the columns that give the precision of a number or a time.
    static <T> SystemRelation<T> precisions(
            SystemRelation<T> relation, Function<T, SqlType> typeOf) {
        Function<T, SqlType> type = typeOf.andThen(StandardColumns::measured);
        return relation.column("numeric_precision int4", row -> precision(type.apply(row)))
                .column("numeric_precision_radix int4", row -> radix(type.apply(row)))
                .column("numeric_scale int4", row -> scale(type.apply(row)))
                .column("datetime_precision int4", row -> timePrecision(type.apply(row)));
    }

    /// A domain has no measures of its own.
    private static SqlType measured(SqlType type) {
        return type instanceof DomainType ? SqlType.UNKNOWN : type;
    }

    /// The standard describes a domain by the type that it was declared over.
    private static SqlType declared(CatalogObjects.Attribute row) {
        return row.column().type() instanceof DomainType domain
                ? domain.parent()
                : row.column().type();
    }

    private static Optional<SqlType> domainOf(CatalogObjects.Attribute row) {
        return Optional.of(row.column().type()).filter(DomainType.class::isInstance);
    }

    static boolean isNullable(SessionView view, CatalogObjects.Attribute row) {
        return !row.column().notNull()
                && domainOf(row)
                        .map(new DomainChecks(view.catalog())::domain)
                        .flatMap(Domain::notNull)
                        .isEmpty();
    }

    private static SystemRelation<?> columns() {
        SystemRelation<CatalogObjects.Attribute> named =
                InformationSchema.view("columns", 3, StandardColumns::columnsWithRows)
                        .lookup("table_catalog name", InformationSchema::database)
                        .column("table_schema name", row -> row.relation().namespace().name())
                        .column("table_name name", row -> row.relation().name())
                        .column("column_name name", row -> row.column().name())
                        .column("ordinal_position int4", row -> row.column().id())
                        .lookup("column_default varchar", StandardColumns::defaultText)
                        .lookup(
                                "is_nullable varchar",
                                (view, row) -> InformationSchema.yesOrNo(isNullable(view, row)))
                        .column("data_type varchar", row -> dataType(declared(row)));
        return precisions(lengths(named, StandardColumns::declared), StandardColumns::declared)
                .nulls(
                        """
                interval_type varchar, interval_precision int4, character_set_catalog name, character_set_schema name,
                character_set_name name""")
                .lookup(
                        "collation_catalog name",
                        (view, row) ->
                                Optional.ofNullable(row.column().collation())
                                        .map(_ -> InformationSchema.database(view, row)))
                .column(
                        "collation_schema name",
                        row -> Optional.ofNullable(row.column().collation()).map(_ -> "pg_catalog"))
                .column("collation_name name", row -> Optional.ofNullable(row.column().collation()))
                .lookup(
                        "domain_catalog name",
                        (view, row) ->
                                domainOf(row).map(_ -> InformationSchema.database(view, row)))
                .lookup(
                        "domain_schema name",
                        (view, row) -> domainOf(row).map(view.names()::schemaOf))
                .column("domain_name name", row -> domainOf(row).map(SqlType::internalName))
                .lookup("udt_catalog name", InformationSchema::database)
                .lookup("udt_schema name", (view, row) -> view.names().schemaOf(declared(row)))
                .column("udt_name name", row -> declared(row).internalName())
                .nulls(
                        "scope_catalog name, scope_schema name, scope_name name, maximum_cardinality int4")
                .column("dtd_identifier name", row -> Integer.toString(row.column().id()))
                .constant("is_self_referencing varchar", "NO")
                .column(
                        "is_identity varchar",
                        row ->
                                InformationSchema.yesOrNo(
                                        row.column().identity() != Column.Identity.NONE))
                .column(
                        "identity_generation varchar",
                        row ->
                                row.column().identity() == Column.Identity.NONE
                                        ? null
                                        : row.column().identity().name().replace('_', ' '))
                .lookup("identity_start varchar", ofIdentity(Sequence::start))
                .lookup("identity_increment varchar", ofIdentity(Sequence::increment))
                .lookup("identity_maximum varchar", ofIdentity(Sequence::max))
                .lookup("identity_minimum varchar", ofIdentity(Sequence::min))
                .lookup(
                        "identity_cycle varchar",
                        (view, row) ->
                                InformationSchema.yesOrNo(
                                        identityOf(view, row).filter(Sequence::cycle).isPresent()))
                .column(
                        "is_generated varchar",
                        row -> row.column().generation() == null ? "NEVER" : "ALWAYS")
                .lookup(
                        "generation_expression varchar",
                        (view, row) ->
                                row.column().generation() == null
                                        ? null
                                        : new Definitions(view).definitionOf(row))
                .lookup(
                        "is_updatable varchar",
                        (view, row) -> InformationSchema.yesOrNo(isUpdatable(view, row)));
    }

    private static boolean isUpdatable(SessionView view, CatalogObjects.Attribute row) {
        return Updatability.of(view, row.relation().stored()).has(row.column().id());
    }

    private static Stream<CatalogObjects.Attribute> columnsWithRows(CatalogObjects listing) {
        return listing.attributes().filter(row -> InformationSchema.hasRows(row.relation()));
    }

    private static @Nullable String defaultText(SessionView view, CatalogObjects.Attribute row) {
        return RelationCatalogs.hasPlainDefault(row.column())
                ? new Definitions(view).defaultOf(row.column())
                : null;
    }

    private static BiFunction<SessionView, CatalogObjects.Attribute, @Nullable Object> ofIdentity(
            Function<Sequence, Long> part) {
        return (view, row) -> identityOf(view, row).map(part).map(Object::toString);
    }

    private static Optional<Sequence> identityOf(SessionView view, CatalogObjects.Attribute row) {
        Sequence.Owner owner = new Sequence.Owner(row.relation().oid(), row.column().id());
        return row.column().identity() == Column.Identity.NONE
                ? Optional.empty()
                : view.catalog().all(Sequence.class).stream()
                        .filter(sequence -> owner.equals(sequence.owner()))
                        .findFirst();
    }

    private static @Nullable Integer octets(SqlType type) {
        Integer length = length(type);
        return switch (type.kind()) {
            case TEXT, VARCHAR, BPCHAR ->
                    length == null ? UNBOUNDED_TEXT_BYTES : length * MAX_BYTES_PER_CHARACTER;
            default -> null;
        };
    }

    private static @Nullable Integer radix(SqlType type) {
        return type.kind() == TypeKind.NUMERIC
                ? Integer.valueOf(10)
                : precision(type) == null ? null : 2;
    }

    static String dataType(SqlType type) {
        return TypeCatalogs.isArray(type)
                ? "ARRAY"
                : type.isUserDefined() ? "USER-DEFINED" : type.displayName();
    }

    private static @Nullable Integer length(SqlType type) {
        return Set.of(TypeKind.VARCHAR, TypeKind.BPCHAR, TypeKind.BIT, TypeKind.VARBIT)
                                .contains(type.kind())
                        && type.hasModifier()
                ? type.length()
                : null;
    }

    static @Nullable Integer precision(SqlType type) {
        return switch (type.kind()) {
            case INT2, INT4, INT8 -> type.kind().widthBytes() * Byte.SIZE;
            case FLOAT4 -> Float.PRECISION;
            case FLOAT8 -> Double.PRECISION;
            case NUMERIC -> type.hasModifier() ? type.precision() : null;
            default -> null;
        };
    }

    private static @Nullable Integer scale(SqlType type) {
        return switch (type.kind()) {
            case INT2, INT4, INT8 -> 0;
            case NUMERIC -> type.hasModifier() ? type.scale() : null;
            default -> null;
        };
    }

    private static @Nullable Integer timePrecision(SqlType type) {
        return switch (type.kind()) {
            case DATE -> 0;
            case TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ -> type.hasModifier() ? type.modifier() : 6;
            case INTERVAL -> 6;
            default -> null;
        };
    }
}
