package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Table;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.TriggerCommand;
import java.util.Objects;

/// Refuses a trigger whose clauses do not go together, or do not suit its table or view.
record TriggerRules(TriggerCommand.Create trigger, Table owner, boolean onView) {
    void check() {
        boolean instead = trigger.timing() == TriggerCommand.Timing.INSTEAD_OF;
        if (instead && !onView) {
            throw wrongKind("Tables cannot have INSTEAD OF triggers.");
        }
        if (onView && !instead && trigger.forEachRow()) {
            throw wrongKind("Views cannot have row-level BEFORE or AFTER triggers.");
        }
        if (onView && has(TriggerCommand.Event.TRUNCATE)) {
            throw wrongKind("Views cannot have TRUNCATE triggers.");
        }
        refuseIf(
                trigger.forEachRow() && has(TriggerCommand.Event.TRUNCATE),
                "TRUNCATE FOR EACH ROW triggers are not supported");
        refuseIf(instead && !trigger.forEachRow(), "INSTEAD OF triggers must be FOR EACH ROW");
        refuseIf(
                instead && trigger.condition() != null,
                "INSTEAD OF triggers cannot have WHEN conditions");
        refuseIf(
                instead && !trigger.columns().isEmpty(),
                "INSTEAD OF triggers cannot have column lists");
        if (trigger.oldTable() != null || trigger.newTable() != null) {
            checkTransitionTables();
        }
    }

    private void checkTransitionTables() {
        if (onView) {
            throw wrongKind("Triggers on views cannot have transition tables.");
        }
        if (trigger.forEachRow() && owner.partitioning() != null) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "\"%s\" is a partitioned table",
                            owner.name())
                    .detail(
                            "ROW triggers with transition tables are not supported on partitioned tables.");
        }
        refuseIf(
                trigger.forEachRow() && owner.parent() != null,
                "ROW triggers with transition tables are not supported on partitions");
        invalidIf(
                trigger.timing() != TriggerCommand.Timing.AFTER,
                "transition table name can only be specified for an AFTER trigger");
        refuseIf(
                has(TriggerCommand.Event.TRUNCATE),
                "TRUNCATE triggers with transition tables are not supported");
        refuseIf(
                trigger.events().size() > 1,
                "transition tables cannot be specified for triggers with more than one event");
        refuseIf(
                !trigger.columns().isEmpty(),
                "transition tables cannot be specified for triggers with column lists");
        invalidIf(
                trigger.newTable() != null && has(TriggerCommand.Event.DELETE),
                "NEW TABLE can only be specified for an INSERT or UPDATE trigger");
        invalidIf(
                trigger.oldTable() != null && has(TriggerCommand.Event.INSERT),
                "OLD TABLE can only be specified for a DELETE or UPDATE trigger");
        invalidIf(
                Objects.equals(trigger.oldTable(), trigger.newTable()),
                "OLD TABLE name and NEW TABLE name cannot be the same");
    }

    private boolean has(TriggerCommand.Event event) {
        return trigger.events().contains(event);
    }

    private SqlError wrongKind(String detail) {
        return SqlError.of(
                        SqlState.WRONG_OBJECT_TYPE,
                        "\"%s\" is a %s",
                        owner.name(),
                        onView ? "view" : "table")
                .detail("%s", detail);
    }

    private static void refuseIf(boolean holds, String message) {
        if (holds) {
            throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "%s", message);
        }
    }

    private static void invalidIf(boolean holds, String message) {
        if (holds) {
            throw SqlError.of(SqlState.INVALID_OBJECT_DEFINITION, "%s", message);
        }
    }
}
