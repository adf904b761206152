package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.Routines;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// The standard's views of what a function's stored body or defaults use. They show the objects of one's own roles.
final class RoutineUsage {
    /// @param column its id, or zero for the whole object
    private record Use(Routine routine, Entry used, int column) {
        Use whole() {
            return new Use(routine, used, 0);
        }
    }

    private RoutineUsage() {}

    static List<SystemRelation<?>> all() {
        return List.of(routines(), sequences(), tables(), columns());
    }

    private static SystemRelation<?> routines() {
        SystemRelation<Use> relation =
                RoutineCatalogs.standard(
                        "routine_routine_usage",
                        40,
                        whole(Routine.class::isInstance),
                        Use::routine);
        return named(
                relation,
                "routine",
                (catalog, use) -> catalog.schema(((Routine) use.used()).schema()),
                use -> RoutineCatalogs.specificName((Routine) use.used()));
    }

    private static SystemRelation<?> sequences() {
        return ofRelations(
                "routine_sequence_usage", 41, whole(Sequence.class::isInstance), "sequence");
    }

    private static SystemRelation<?> tables() {
        return ofRelations("routine_table_usage", 42, whole(RoutineUsage::isTable), "table");
    }

    private static SystemRelation<?> columns() {
        Function<SessionView, Stream<Use>> uses =
                view -> uses(view).filter(use -> use.column() != 0 && isTable(use.used()));
        return ofRelations("routine_column_usage", 43, uses, "table")
                .column("column_name name", RoutineUsage::columnName);
    }

    private static String columnName(Use use) {
        return ((TypedRelation) use.used())
                .columns().stream()
                        .filter(column -> column.id() == use.column())
                        .findFirst()
                        .orElseThrow()
                        .name();
    }

    private static boolean isTable(Entry entry) {
        return entry instanceof View
                || (entry instanceof Table table && !table.isMaterializedView());
    }

    private static SystemRelation<Use> ofRelations(
            String name, int number, Function<SessionView, Stream<Use>> uses, String noun) {
        SystemRelation<Use> relation =
                named(
                        RoutineCatalogs.standard(name, number, uses, Use::routine),
                        "routine",
                        (catalog, use) -> catalog.schema(use.routine().schema()),
                        use -> use.routine().name());
        return named(
                relation,
                noun,
                (catalog, use) -> catalog.schemaOf((Relation) use.used()),
                use -> ((Relation) use.used()).name());
    }

    private static SystemRelation<Use> named(
            SystemRelation<Use> relation,
            String noun,
            BiFunction<Catalog, Use, Schema> schema,
            Function<Use, String> name) {
        return relation.lookup(
                        noun + "_catalog name",
                        (view, _) -> view.planning().environment().database())
                .lookup(
                        noun + "_schema name",
                        (view, use) -> schema.apply(view.catalog(), use).name())
                .column(noun + "_name name", name::apply);
    }

    private static Function<SessionView, Stream<Use>> whole(Predicate<Entry> kind) {
        return view -> uses(view).filter(use -> kind.test(use.used())).map(Use::whole).distinct();
    }

    private static Stream<Use> uses(SessionView view) {
        return Routines.stored(view.planning())
                .flatMap(
                        routine ->
                                routine.references().stream()
                                        .map(used -> useOf(view, routine, used)))
                .filter(use -> view.rights().owns(use.used().oid()));
    }

    private static Use useOf(SessionView view, Routine routine, ObjectAddress used) {
        return new Use(routine, view.catalog().find(used.entry()).orElseThrow(), used.columnId());
    }
}
