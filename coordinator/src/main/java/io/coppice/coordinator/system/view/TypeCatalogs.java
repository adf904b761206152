package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.UserType;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.coordinator.system.describe.CatalogObjects;
import io.coppice.coordinator.system.describe.Routines;
import io.coppice.coordinator.system.describe.SystemSchema;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.EnumType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.TypeNames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/// The relations of `pg_catalog` that describe types, functions and collations.
public final class TypeCatalogs {
    static final long PG_TYPE = 1247;

    private static final long DEFAULT_COLLATION = 100;
    private static final long C_COLLATION = 950;

    private record Named(SqlType type, long namespace) {}

    private record Label(long oid, EnumType type, int index) {}

    private TypeCatalogs() {}

    public static List<SystemRelation<?>> all() {
        return List.of(types(), labels(), procedures(), collations());
    }

    static boolean isByValue(SqlType type) {
        return type.kind().widthBytes() > 0 && type.kind().widthBytes() <= Long.BYTES;
    }

    static char storage(SqlType type) {
        return switch (type.kind()) {
            case NUMERIC, INET, CIDR -> 'm';
            default -> type.kind().widthBytes() > 0 ? 'p' : 'x';
        };
    }

    static long collation(SqlType type) {
        return CatalogObjects.scalar(type).kind() == TypeKind.NAME
                ? C_COLLATION
                : category(CatalogObjects.scalar(type)) == 'S' ? DEFAULT_COLLATION : 0;
    }

    private static char category(SqlType type) {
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
                    REGNAMESPACE ->
                    'N';
            case TEXT, VARCHAR, BPCHAR, NAME -> 'S';
            case DATE, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ -> 'D';
            case INTERVAL -> 'T';
            case INET, CIDR -> 'I';
            case BYTEA, UUID, JSON, JSONB, JSONPATH -> 'U';
            case ENUM -> 'E';
            case ARRAY -> 'A';
            case CHAR -> 'Z';
            case UNKNOWN -> 'X';
            case RECORD, VOID, ANY, ANYELEMENT, ANYNONARRAY -> 'P';
        };
    }

    private static SystemRelation<?> types() {
        return SystemRelation.of(
                        "pg_type",
                        PG_TYPE,
                        view ->
                                Stream.concat(
                                        TypeNames.builtIn().stream()
                                                .map(
                                                        type ->
                                                                new Named(
                                                                        type,
                                                                        SystemSchema.PG_CATALOG
                                                                                .oid())),
                                        CatalogObjects.of(view)
                                                .userTypes()
                                                .flatMap(
                                                        user ->
                                                                Stream.of(
                                                                                SqlType.of(
                                                                                        user
                                                                                                .type()),
                                                                                SqlType.arrayOf(
                                                                                        SqlType.of(
                                                                                                user
                                                                                                        .type())))
                                                                        .map(
                                                                                type ->
                                                                                        new Named(
                                                                                                type,
                                                                                                user
                                                                                                        .schema())))))
                .column("oid oid", row -> row.type().oid())
                .column("typname name", row -> row.type().internalName())
                .column("typnamespace oid", Named::namespace)
                .lookup(
                        "typowner oid",
                        (view, row) ->
                                AccessText.of(view).owner(CatalogObjects.scalar(row.type()).oid()))
                .column("typlen int2", row -> row.type().kind().widthBytes())
                .column("typbyval bool", row -> isByValue(row.type()))
                .column(
                        "typtype char",
                        row ->
                                switch (category(row.type())) {
                                    case 'E' -> 'e';
                                    case 'P', 'X' -> 'p';
                                    default -> 'b';
                                })
                .column("typcategory char", row -> category(row.type()))
                .column(
                        "typispreferred bool",
                        row ->
                                Set.of(
                                                TypeKind.BOOL,
                                                TypeKind.TEXT,
                                                TypeKind.FLOAT8,
                                                TypeKind.OID,
                                                TypeKind.TIMESTAMPTZ,
                                                TypeKind.INTERVAL)
                                        .contains(row.type().kind()))
                .constant("typisdefined bool", true)
                .constant("typdelim char", ',')
                .constant("typrelid oid, typsubscript regproc", 0)
                .column(
                        "typelem oid",
                        row -> row.type().element() == null ? 0 : row.type().elementType().oid())
                .column("typarray oid", row -> row.type().arrayOid())
                .column(
                        "typinput regproc",
                        row -> row.type().element() == null ? 0 : Routines.ARRAY_INPUT_OID)
                .constant(
                        "typoutput regproc, typreceive regproc, typsend regproc, typmodin regproc, typmodout regproc, typanalyze regproc",
                        0)
                .constant("typalign char", 'i')
                .column("typstorage char", row -> storage(row.type()))
                .constant("typnotnull bool", false)
                .constant("typbasetype oid", 0)
                .constant("typtypmod int4", -1)
                .constant("typndims int4", 0)
                .column("typcollation oid", row -> collation(row.type()))
                .nulls("typdefaultbin text, typdefault text, typacl text[]");
    }

    private static SystemRelation<?> labels() {
        return SystemRelation.of(
                        "pg_enum",
                        3501,
                        view -> CatalogObjects.of(view).userTypes().flatMap(TypeCatalogs::labelsOf))
                .column("oid oid", Label::oid)
                .column("enumtypid oid", label -> label.type().oid())
                .column("enumsortorder float4", label -> label.index() + 1)
                .column("enumlabel name", label -> label.type().labels().get(label.index()));
    }

    private static Stream<Label> labelsOf(UserType user) {
        return Lists.generate(
                user.labelOids().size(), i -> new Label(user.labelOids().get(i), user.type(), i))
                .stream();
    }

    private static SystemRelation<?> procedures() {
        return SystemRelation.of("pg_proc", 1255, _ -> Routines.all())
                .column("oid oid", Routines.Routine::oid)
                .column("proname name", Routines.Routine::name)
                .constant("pronamespace oid", SystemSchema.PG_CATALOG.oid())
                .constant("proowner oid", SystemCatalog.OWNER)
                .constant(
                        "prolang oid, procost float4, prorows float4, provariadic oid, prosupport regproc",
                        0)
                .column("prokind char", Routines.Routine::kind)
                .constant("prosecdef bool, proleakproof bool", false)
                .column("proisstrict bool", Routines.Routine::strict)
                .column("proretset bool", Routines.Routine::set)
                .column(
                        "provolatile char",
                        routine -> Character.toLowerCase(routine.volatility().name().charAt(0)))
                .constant("proparallel char", 's')
                .column("pronargs int2", routine -> routine.arguments().size())
                .constant("pronargdefaults int2", 0)
                .column("prorettype oid", routine -> routine.result().oid())
                .column(
                        "proargtypes oidvector",
                        routine ->
                                RelationCatalogs.vector(
                                        SqlType.OID,
                                        routine.arguments().stream().map(SqlType::oid)))
                .nulls(
                        "proallargtypes oid[], proargmodes char[], proargnames text[], proargdefaults text, protrftypes oid[]")
                .column("prosrc text", Routines.Routine::name)
                .nulls("probin text, prosqlbody text, proconfig text[], proacl text[]");
    }

    private static SystemRelation<?> collations() {
        return SystemRelation.of(
                        "pg_collation",
                        3456,
                        _ ->
                                Stream.of(
                                        Map.entry(DEFAULT_COLLATION, "default"),
                                        Map.entry(C_COLLATION, "C"),
                                        Map.entry(C_COLLATION + 1, "POSIX")))
                .column("oid oid", Map.Entry::getKey)
                .column("collname name", Map.Entry::getValue)
                .constant("collnamespace oid", SystemSchema.PG_CATALOG.oid())
                .constant("collowner oid", SystemCatalog.OWNER)
                .constant("collprovider char", 'c')
                .constant("collisdeterministic bool", true)
                .constant("collencoding int4", -1)
                .constant("collcollate text, collctype text", "C")
                .nulls("colllocale text, collicurules text, collversion text");
    }
}
