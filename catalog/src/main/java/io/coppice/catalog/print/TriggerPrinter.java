package io.coppice.catalog.print;

import io.coppice.catalog.model.BuiltInTrigger;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Keywords;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A trigger's definition and its parts, as PostgreSQL prints them.
public record TriggerPrinter(Naming naming, Table table, Trigger trigger) {
    public String definition(boolean pretty) {
        String condition = condition(pretty);
        return "CREATE %sTRIGGER %s %s %s ON %s %sFOR EACH %s %s%s"
                .formatted(
                        trigger.deferral() == null ? "" : "CONSTRAINT ",
                        Keywords.quoteIfNeeded(trigger.name()),
                        trigger.timing().words(),
                        String.join(" OR ", Lists.map(trigger.events(), this::event)),
                        pretty ? naming.relation(table.oid()) : naming.qualified(table),
                        referenced() + deferral() + transitionTables(),
                        trigger.level(),
                        condition == null ? "" : "WHEN (" + condition + ") ",
                        action());
    }

    /// What a constraint trigger is as a constraint.
    public String constraint() {
        return switch (trigger.deferral()) {
            case INITIALLY_IMMEDIATE -> "TRIGGER DEFERRABLE";
            case INITIALLY_DEFERRED -> "TRIGGER DEFERRABLE INITIALLY DEFERRED";
            case null, default -> "TRIGGER";
        };
    }

    private String referenced() {
        return trigger.referenced() == null
                ? ""
                : "FROM " + naming.relation(trigger.referenced()) + " ";
    }

    public String deferral() {
        return switch (trigger.deferral()) {
            case null -> "";
            case NOT_DEFERRABLE -> "NOT DEFERRABLE INITIALLY IMMEDIATE ";
            case INITIALLY_IMMEDIATE -> "DEFERRABLE INITIALLY IMMEDIATE ";
            case INITIALLY_DEFERRED -> "DEFERRABLE INITIALLY DEFERRED ";
        };
    }

    private String transitionTables() {
        return trigger.hasTransitionTable()
                ? "REFERENCING "
                        + transitionTable("OLD", trigger.oldTable())
                        + transitionTable("NEW", trigger.newTable())
                : "";
    }

    private static String transitionTable(String kind, @Nullable String name) {
        return name == null ? "" : kind + " TABLE AS " + Keywords.quoteIfNeeded(name) + " ";
    }

    private String event(Trigger.Event event) {
        List<String> columns =
                Lists.map(trigger.columns(), id -> Keywords.quoteIfNeeded(table.column(id).name()));
        return event == Trigger.Event.UPDATE && !columns.isEmpty()
                ? "UPDATE OF " + String.join(", ", columns)
                : event.name();
    }

    public @Nullable String condition(boolean pretty) {
        DefinitionPrinter.Style style =
                pretty ? DefinitionPrinter.Style.PRETTY : DefinitionPrinter.Style.PLAIN;
        return trigger.condition() == null
                ? null
                : new DefinitionPrinter(naming, style).print(trigger.condition(), List.of());
    }

    public String action() {
        Routine function =
                BuiltInTrigger.find(trigger.function())
                        .map(BuiltInTrigger::routine)
                        .orElseGet(
                                () ->
                                        (Routine)
                                                naming.catalog()
                                                        .find(trigger.function())
                                                        .orElseThrow());
        List<String> arguments = Lists.map(trigger.arguments(), Literals::quoted);
        return "EXECUTE FUNCTION "
                + naming.routine(function)
                + "("
                + String.join(", ", arguments)
                + ")";
    }
}
