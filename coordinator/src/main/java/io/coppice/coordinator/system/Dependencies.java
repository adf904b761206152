package io.coppice.coordinator.system;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.View;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.TypeKind;
import java.util.stream.Stream;

/// The rows of `pg_depend` that tools act on: what owns a sequence, and what must be restored first.
final class Dependencies {
    /// @param kind `deptype`
    private record Dependency(
            long catalog, long oid, long onCatalog, long onOid, int onColumn, char kind) {}

    private Dependencies() {}

    static SystemRelation<?> relation() {
        return SystemRelation.of("pg_depend", 2608, view -> all(CatalogObjects.of(view)))
                .column("classid oid", Dependency::catalog)
                .column("objid oid", Dependency::oid)
                .constant("objsubid int4", 0)
                .column("refclassid oid", Dependency::onCatalog)
                .column("refobjid oid", Dependency::onOid)
                .column("refobjsubid int4", Dependency::onColumn)
                .column("deptype char", Dependency::kind);
    }

    private static Stream<Dependency> all(CatalogObjects listing) {
        return Stream.of(
                        listing.stored(Sequence.class)
                                .flatMap(
                                        sequence ->
                                                Stream.ofNullable(sequence.owner())
                                                        .map(
                                                                owner ->
                                                                        ownership(
                                                                                listing, sequence,
                                                                                owner))),
                        listing.stored(View.class)
                                .flatMap(
                                        view ->
                                                view.uses().stream()
                                                        .map(
                                                                use ->
                                                                        onRelation(
                                                                                RelationCatalogs
                                                                                        .PG_CLASS,
                                                                                view.oid(),
                                                                                use.relation()))),
                        listing.attributes()
                                .filter(row -> RelationCatalogs.hasPlainDefault(row.column()))
                                .flatMap(
                                        row ->
                                                relationsNamed(
                                                                requireNonNull(
                                                                                row.column()
                                                                                        .defaultValue())
                                                                        .bound())
                                                        .map(
                                                                named ->
                                                                        onRelation(
                                                                                RelationCatalogs
                                                                                        .PG_ATTRDEF,
                                                                                row.defaultOid(),
                                                                                named))))
                .flatMap(some -> some);
    }

    private static Dependency ownership(
            CatalogObjects listing, Sequence sequence, Sequence.Owner owner) {
        boolean identity =
                listing.catalog().table(owner.table()).column(owner.columnId()).identity()
                        != Column.Identity.NONE;
        return new Dependency(
                RelationCatalogs.PG_CLASS,
                sequence.oid(),
                RelationCatalogs.PG_CLASS,
                owner.table(),
                owner.columnId(),
                identity ? 'i' : 'a');
    }

    private static Dependency onRelation(long catalog, long oid, long relation) {
        return new Dependency(catalog, oid, RelationCatalogs.PG_CLASS, relation, 0, 'n');
    }

    /// The oids of the `regclass` constants in an expression.
    static Stream<Long> relationsNamed(Expr expression) {
        return expression instanceof Expr.Constant(var type, Long oid)
                        && type.kind() == TypeKind.REGCLASS
                ? Stream.of(oid)
                : expression.children().stream().flatMap(Dependencies::relationsNamed);
    }
}
