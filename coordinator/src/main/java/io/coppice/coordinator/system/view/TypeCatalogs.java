package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.UserType;
import io.coppice.catalog.print.ArrayTypeNames;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.Definitions;
import io.coppice.coordinator.system.describe.Routines;
import io.coppice.coordinator.system.describe.SystemSchema;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.EnumType;
import io.coppice.engine.types.RangeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeCategory;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.TypeNames;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The relations of `pg_catalog` that describe types.
public final class TypeCatalogs {
    static final long PG_TYPE = 1247;

    /// @param entry what defines it or its element; null if it is built in
    private record Named(SqlType type, String name, @Nullable NamedType entry) {
        Optional<Domain> domain() {
            return type instanceof DomainType && entry instanceof Domain domain
                    ? Optional.of(domain)
                    : Optional.empty();
        }
    }

    private record Label(long oid, EnumType type, int index) {}

    private TypeCatalogs() {}

    public static List<SystemRelation<?>> all() {
        return List.of(types(), labels(), CollationCatalog.relation(), RangeCatalog.relation());
    }

    static boolean isByValue(SqlType type) {
        return type.kind().widthBytes() > 0
                && type.kind().widthBytes() <= Long.BYTES
                && type.kind() != TypeKind.MACADDR
                && type.kind() != TypeKind.MACADDR8;
    }

    static char storage(SqlType type) {
        return switch (type.kind()) {
            case NUMERIC, INET, CIDR -> 'm';
            default -> type.kind().widthBytes() > 0 ? 'p' : 'x';
        };
    }

    static long collation(SqlType type) {
        return type.scalar().kind() == TypeKind.NAME
                ? CollationCatalog.C
                : category(type.scalar()) == 'S' ? CollationCatalog.DEFAULT : 0;
    }

    private static char category(SqlType type) {
        if (type.polymorphic()) {
            return 'P';
        }
        return switch (type.kind()) {
            case BOOL -> 'B';
            case INT2,
                    INT4,
                    INT8,
                    FLOAT4,
                    FLOAT8,
                    NUMERIC,
                    OID,
                    REGCLASS,
                    REGTYPE,
                    REGPROC,
                    REGPROCEDURE,
                    REGNAMESPACE,
                    REGCONFIG,
                    REGROLE ->
                    'N';
            case TEXT, VARCHAR, BPCHAR, NAME, CITEXT -> 'S';
            case DATE, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ -> 'D';
            case INTERVAL -> 'T';
            case INET, CIDR -> 'I';
            case BIT, VARBIT -> 'V';
            case BYTEA,
                    HSTORE,
                    REGDICTIONARY,
                    UUID,
                    JSON,
                    JSONB,
                    JSONPATH,
                    TSVECTOR,
                    TSQUERY,
                    REFCURSOR,
                    XID8 ->
                    'U';
            case MONEY -> 'N';
            case MACADDR, MACADDR8 -> 'U';
            case INT4RANGE,
                    INT8RANGE,
                    NUMRANGE,
                    TSRANGE,
                    TSTZRANGE,
                    DATERANGE,
                    INT4MULTIRANGE,
                    INT8MULTIRANGE,
                    NUMMULTIRANGE,
                    TSMULTIRANGE,
                    TSTZMULTIRANGE,
                    DATEMULTIRANGE ->
                    'R';
            case ENUM -> 'E';
            case ARRAY -> 'A';
            case CHAR -> 'Z';
            case UNKNOWN -> 'X';
            case RECORD -> type.isUserDefined() ? 'C' : 'P';
            case VOID,
                    TRIGGER,
                    CSTRING,
                    ANY,
                    ANYELEMENT,
                    ANYNONARRAY,
                    ANYRANGE,
                    ANYMULTIRANGE,
                    ANYCOMPATIBLERANGE,
                    ANYCOMPATIBLEMULTIRANGE,
                    ANYCOMPATIBLE,
                    ANYCOMPATIBLENONARRAY ->
                    'P';
        };
    }

    /// A domain over an array is none itself.
    static boolean isArray(SqlType type) {
        return !type.polymorphic() && type.element() != null && !(type instanceof DomainType);
    }

    private static Stream<Named> allTypes(SessionView view) {
        Stream<Named> defined =
                view.catalog().schemas(view.planning().database()).stream()
                        .flatMap(
                                schema ->
                                        ArrayTypeNames.in(view.catalog(), schema.oid())
                                                .entrySet()
                                                .stream())
                        .flatMap(array -> withArray(array.getValue(), array.getKey()));
        return Stream.concat(
                Lists.concat(TypeNames.builtIn(), TypeNames.polymorphic()).stream()
                        .map(type -> new Named(type, type.internalName(), null)),
                defined);
    }

    private static Stream<Named> withArray(NamedType entry, String arrayName) {
        return Stream.of(
                new Named(entry.sqlType(), entry.sqlType().internalName(), entry),
                new Named(SqlType.arrayOf(entry.sqlType()), arrayName, entry));
    }

    private static SystemRelation<?> types() {
        return SystemRelation.of("pg_type", PG_TYPE, TypeCatalogs::allTypes)
                .column("oid oid", row -> row.type().oid())
                .column("typname name", Named::name)
                .column(
                        "typnamespace oid",
                        row ->
                                row.entry() == null
                                        ? SystemSchema.PG_CATALOG.oid()
                                        : row.entry().schema())
                .lookup("typowner oid", TypeCatalogs::ownerOf)
                .column("typlen int2", row -> row.type().kind().widthBytes())
                .column("typbyval bool", row -> isByValue(row.type()))
                .column("typtype char", TypeCatalogs::typeCode)
                .column("typcategory char", row -> category(row.type()))
                .column("typispreferred bool", TypeCatalogs::isPreferred)
                .constant("typisdefined bool", true)
                .constant("typdelim char", ',')
                .column(
                        "typrelid oid",
                        row -> row.type() instanceof CompositeType ? row.type().entry() : 0)
                .constant("typsubscript regproc", 0)
                .column(
                        "typelem oid",
                        row -> !isArray(row.type()) ? 0 : row.type().elementType().oid())
                .column("typarray oid", row -> row.type().polymorphic() ? 0 : row.type().arrayOid())
                .column(
                        "typinput regproc",
                        row -> !isArray(row.type()) ? 0 : Routines.ARRAY_INPUT_OID)
                .constant(
                        "typoutput regproc, typreceive regproc, typsend regproc, typmodin regproc, typmodout regproc, typanalyze regproc",
                        0)
                .constant("typalign char", 'i')
                .column("typstorage char", row -> storage(row.type()))
                .column("typnotnull bool", row -> row.domain().flatMap(Domain::notNull).isPresent())
                .column(
                        "typbasetype oid",
                        row -> row.domain().map(domain -> domain.parent().oid()).orElse(0))
                .column(
                        "typtypmod int4",
                        row ->
                                row.domain()
                                        .map(Domain::parent)
                                        .map(CatalogObjects::modifierOf)
                                        .orElse(-1))
                .column(
                        "typndims int4",
                        row ->
                                row
                                        .domain()
                                        .map(Domain::parent)
                                        .filter(TypeCatalogs::isArray)
                                        .stream()
                                        .count())
                .column("typcollation oid", row -> collation(row.type()))
                .lookup(
                        "typdefaultbin text, typdefault text",
                        (view, row) -> row.domain().flatMap(new Definitions(view)::defaultOf))
                .nulls("typacl text[]");
    }

    private static boolean isPreferred(Named row) {
        return row.entry() == null && TypeCategory.isPreferred(row.type());
    }

    private static char typeCode(Named row) {
        return row.type() instanceof DomainType
                ? 'd'
                : switch (category(row.type())) {
                    case 'C' -> 'c';
                    case 'E' -> 'e';
                    case 'R' -> row.type() instanceof RangeType ? 'r' : 'm';
                    case 'P', 'X' -> 'p';
                    default -> 'b';
                };
    }

    private static long ownerOf(SessionView view, Named row) {
        return AccessText.of(view)
                .owner(row.entry() == null ? row.type().oid() : row.entry().oid());
    }

    private static SystemRelation<?> labels() {
        return SystemRelation.of(
                        "pg_enum",
                        3501,
                        view ->
                                CatalogObjects.of(view)
                                        .userTypes(UserType.class)
                                        .flatMap(TypeCatalogs::labelsOf))
                .column("oid oid", Label::oid)
                .column("enumtypid oid", label -> label.type().oid())
                .column(
                        "enumsortorder float4",
                        label -> label.type().sortOrders().get(label.index()))
                .column("enumlabel name", label -> label.type().labels().get(label.index()));
    }

    private static Stream<Label> labelsOf(UserType user) {
        return Lists.generate(
                user.labelOids().size(), i -> new Label(user.labelOids().get(i), user.type(), i))
                .stream();
    }
}
