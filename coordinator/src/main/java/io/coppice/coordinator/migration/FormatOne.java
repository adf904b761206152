package io.coppice.coordinator.migration;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Retyping;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.catalog.model.UserType;
import io.coppice.catalog.model.View;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.EnumType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/// Turns the entries of format 1 into today's. They keep their text, so the release of format 1 can read
/// the outcome too, and there is no moment at which neither release can.
public final class FormatOne {
    private final Topology topology;
    private final LongSupplier newOid;
    private Catalog catalog;

    private FormatOne(Catalog catalog, Topology topology, LongSupplier newOid) {
        this.catalog = catalog;
        this.topology = topology;
        this.newOid = newOid;
    }

    static boolean isOfFormatOne(Entry entry) {
        return switch (entry) {
            case Database database -> database.storedTraits() == null;
            case UserType user -> user.type().arrayOid() == 0;
            case TypedRelation relation -> relation.rowType() == null;
            default -> false;
        };
    }

    /// The same catalog, with no entry of format 1.
    public static Catalog upgrade(Catalog catalog, Topology topology, LongSupplier newOid) {
        return new FormatOne(catalog, topology, newOid).upgrade();
    }

    private Catalog upgrade() {
        List<Entry> old = Lists.filter(catalog.all(Entry.class), FormatOne::isOfFormatOne);
        Lists.only(old, UserType.class).forEach(type -> put(upgraded(type)));
        old.forEach(this::giveRowType);
        upgradeDatabases(Lists.only(old, Database.class));
        Retyping retyping = new Retyping(catalog);
        old.forEach(entry -> put(retyping.of(catalog.find(entry.oid()).orElseThrow())));
        for (Table table : Lists.only(old, Table.class)) {
            put(new TextExpressions(catalog, topology, catalog.table(table.oid())).bound());
        }
        List<View> views = Lists.filter(catalog.all(View.class), View::isText);
        if (!views.isEmpty()) {
            TextViews texts = new TextViews(catalog, topology);
            views.forEach(view -> put(retyping.of(texts.bound(view, newOid.getAsLong()))));
        }
        return catalog;
    }

    /// The conventional databases come only once, so one that is dropped stays away.
    private void upgradeDatabases(List<Database> old) {
        old.forEach(database -> put(database.with(database.traits())));
        for (List<Entry> entries : Database.conventional()) {
            Database database = (Database) entries.getFirst();
            boolean taken =
                    catalog.findDatabase(database.name()).isPresent()
                            || catalog.find(database.oid()).isPresent();
            if (!old.isEmpty() && !taken) {
                entries.forEach(this::put);
            }
        }
    }

    private void giveRowType(Entry entry) {
        if (entry instanceof Table table) {
            put(table.edited(draft -> draft.rowType = TypedRelation.RowTypeOids.allocate(newOid)));
        } else if (entry instanceof View view) {
            put(
                    new View(
                            view.oid(),
                            view.schema(),
                            view.name(),
                            view.columns(),
                            view.sql(),
                            view.searchPath(),
                            view.uses(),
                            view.query(),
                            view.rule(),
                            TypedRelation.RowTypeOids.allocate(newOid),
                            Map.of(),
                            List.of()));
        }
    }

    /// Format 1 gave an enum's array type the next oid, which was another object's. The ranks stay, as indexes hold them.
    private UserType upgraded(UserType old) {
        EnumType type = old.type();
        EnumType upgraded =
                new EnumType(
                        type.oid(),
                        type.name(),
                        type.labels(),
                        Math.toIntExact(newOid.getAsLong()),
                        type.ranks());
        return new UserType(
                old.oid(),
                old.schema(),
                upgraded,
                Lists.generate(type.labels().size(), _ -> newOid.getAsLong()));
    }

    private void put(Entry entry) {
        catalog = catalog.with(Map.of(entry.oid(), Optional.of(entry)));
    }
}
