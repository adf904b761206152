package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.View;
import io.coppice.catalog.print.Naming;
import io.coppice.catalog.print.TriggerPrinter;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.SystemSchema;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.NameResolver;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// `pg_trigger` and `information_schema.triggers`.
public final class TriggerCatalogs {
    static final int PG_TRIGGER = 2620;

    private record Action(TriggerPrinter of, Trigger.Event event) {
        /// Its place among those of the table that fire at the same time.
        int order() {
            return Lists.filter(of.table().triggers(), this::firesWith).indexOf(of.trigger()) + 1;
        }

        private boolean firesWith(Trigger other) {
            return other.timing() == of.trigger().timing()
                    && other.forEachRow() == of.trigger().forEachRow()
                    && other.events().contains(event);
        }
    }

    /// A row of `pg_trigger`.
    ///
    /// @param internal null for a user's trigger
    public record Row(TriggerPrinter printer, @Nullable KeyTrigger internal) {
        Trigger trigger() {
            return printer.trigger();
        }

        public String definition(boolean pretty) {
            return internal == null
                    ? printer.definition(pretty)
                    : internal.definition(printer.naming(), pretty);
        }

        long constraint() {
            return internal != null
                    ? internal.constraint()
                    : trigger().deferral() == null ? 0 : trigger().oid();
        }
    }

    private TriggerCatalogs() {}

    static List<SystemRelation<?>> all() {
        return List.of(triggers(), standard());
    }

    public static Map<Long, Row> byOid(SessionView view) {
        return rows(view).collect(Collectors.toMap(row -> row.trigger().oid(), row -> row));
    }

    private static Stream<Row> rows(SessionView view) {
        Catalog catalog = view.catalog();
        Naming naming = new NameResolver(view.planning()).naming();
        Stream<Row> ofKeys =
                catalog.userTables().stream()
                        .filter(
                                table ->
                                        catalog.schemaOf(table).database()
                                                == view.planning().database())
                        .flatMap(table -> KeyTrigger.of(catalog, table).stream())
                        .map(
                                each ->
                                        new Row(
                                                new TriggerPrinter(
                                                        naming, each.table(), each.trigger()),
                                                each));
        return Stream.concat(ofKeys, each(view).map(each -> new Row(each, null)));
    }

    private static Stream<TriggerPrinter> each(SessionView view) {
        Naming naming = new NameResolver(view.planning()).naming();
        Stream<Table> ofViews =
                view.catalog().all(View.class).stream()
                        .filter(each -> !each.triggers().isEmpty())
                        .map(View::asTable);
        return Stream.concat(view.catalog().all(Table.class).stream(), ofViews)
                .filter(
                        table ->
                                !table.triggers().isEmpty()
                                        && view.catalog().schemaOf(table).database()
                                                == view.planning().database())
                .flatMap(
                        table ->
                                table.triggers().stream()
                                        .map(each -> new TriggerPrinter(naming, table, each)));
    }

    /// The constraint triggers, each of which is also a constraint with the same oid.
    public static Stream<TriggerPrinter> constraints(SessionView view) {
        return each(view).filter(each -> each.trigger().deferral() != null);
    }

    static SystemRelation<TriggerPrinter> asConstraints(SystemRelation<TriggerPrinter> rows) {
        return rows.column("oid oid", row -> row.trigger().oid())
                .column("conname name", row -> row.trigger().name())
                .column("connamespace oid", row -> row.table().schema())
                .constant("contype char", 't')
                .column(
                        "condeferrable bool",
                        row -> row.trigger().deferral() != Deferral.NOT_DEFERRABLE)
                .column(
                        "condeferred bool",
                        row -> row.trigger().deferral() == Deferral.INITIALLY_DEFERRED)
                .constant(
                        "conenforced bool, convalidated bool, conislocal bool, connoinherit bool",
                        true)
                .constant("conperiod bool", false)
                .column("conrelid oid", row -> row.table().oid())
                .constant(
                        "contypid oid, conindid oid, conparentid oid, confrelid oid, coninhcount int2",
                        0)
                .constant("confupdtype char, confdeltype char, confmatchtype char", ' ');
    }

    private static SystemRelation<?> triggers() {
        return SystemRelation.of("pg_trigger", PG_TRIGGER, TriggerCatalogs::rows)
                .column("oid oid", row -> row.trigger().oid())
                .column("tgrelid oid", row -> row.printer().table().oid())
                .column(
                        "tgparentid oid",
                        row -> Objects.requireNonNullElse(row.trigger().parent(), 0L))
                .column("tgname name", row -> row.trigger().name())
                .column("tgfoid oid", row -> row.trigger().function())
                .column("tgtype int2", row -> typeOf(row.trigger()))
                .column("tgenabled char", row -> row.trigger().firing().name().charAt(0))
                .column("tgisinternal bool", row -> row.internal() != null)
                .column(
                        "tgconstrrelid oid",
                        row ->
                                row.internal() == null
                                        ? Objects.requireNonNullElse(row.trigger().referenced(), 0L)
                                        : row.internal().other())
                .column(
                        "tgconstrindid oid",
                        row -> row.internal() == null ? 0 : row.internal().index())
                .column("tgconstraint oid", Row::constraint)
                .column(
                        "tgdeferrable bool",
                        row ->
                                row.trigger().deferral() != null
                                        && row.trigger().deferral().isDeferrable())
                .column(
                        "tginitdeferred bool",
                        row -> row.trigger().deferral() == Deferral.INITIALLY_DEFERRED)
                .column("tgnargs int2", row -> row.trigger().arguments().size())
                .column(
                        "tgattr int2vector",
                        row ->
                                RelationCatalogs.vector(
                                        SqlType.INT2, row.trigger().columns().stream()))
                .column(
                        "tgargs bytea",
                        row ->
                                Bytes.of(
                                        String.join(
                                                "",
                                                Lists.map(
                                                        row.trigger().arguments(),
                                                        each -> each + '\0'))))
                .column("tgqual text", row -> row.printer().condition(false))
                .column("tgoldtable name", row -> row.trigger().oldTable())
                .column("tgnewtable name", row -> row.trigger().newTable());
    }

    private static int typeOf(Trigger trigger) {
        int bits = trigger.forEachRow() ? 1 : 0;
        bits |=
                switch (trigger.timing()) {
                    case AFTER -> 0;
                    case BEFORE -> 2;
                    case INSTEAD_OF -> 64;
                };
        for (Trigger.Event event : trigger.events()) {
            bits |=
                    switch (event) {
                        case INSERT -> 4;
                        case DELETE -> 8;
                        case UPDATE -> 16;
                        case TRUNCATE -> 32;
                    };
        }
        return bits;
    }

    private static Stream<Action> actions(SessionView view) {
        return each(view)
                .filter(row -> view.rights().sees(row.table().oid()))
                .flatMap(
                        row ->
                                row.trigger().events().stream()
                                        .filter(event -> event != Trigger.Event.TRUNCATE)
                                        .map(event -> new Action(row, event)));
    }

    private static SystemRelation<?> standard() {
        SystemSchema schema = SystemSchema.INFORMATION_SCHEMA;
        return new SystemRelation<>(schema, "triggers", schema.oid() + 24, TriggerCatalogs::actions)
                .lookup(
                        "trigger_catalog name",
                        (view, _) -> view.planning().environment().database())
                .lookup("trigger_schema name", TriggerCatalogs::schemaOf)
                .column("trigger_name name", row -> row.of().trigger().name())
                .column("event_manipulation varchar", row -> row.event().name())
                .lookup(
                        "event_object_catalog name",
                        (view, _) -> view.planning().environment().database())
                .lookup("event_object_schema name", TriggerCatalogs::schemaOf)
                .column("event_object_table name", row -> row.of().table().name())
                .column("action_order int4", Action::order)
                .column("action_condition varchar", row -> row.of().condition(false))
                .column("action_statement varchar", row -> row.of().action())
                .column("action_orientation varchar", row -> row.of().trigger().level())
                .column("action_timing varchar", row -> row.of().trigger().timing().words())
                .column("action_reference_old_table name", row -> row.of().trigger().oldTable())
                .column("action_reference_new_table name", row -> row.of().trigger().newTable());
    }

    private static String schemaOf(SessionView view, Action row) {
        return view.catalog().schemaOf(row.of().table()).name();
    }
}
