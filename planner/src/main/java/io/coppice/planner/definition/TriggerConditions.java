package io.coppice.planner.definition;

import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.catalog.print.Naming;
import io.coppice.planner.bind.Binder;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.TriggerCommand;
import io.coppice.sql.parser.Parser;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds the WHEN of a trigger, for the catalog to keep.
public final class TriggerConditions {
    private TriggerConditions() {}

    /// It is written as the WHERE of a query that has the table twice, as `old` and `new`.
    public static @Nullable Definition define(
            TriggerCommand.Create trigger, Table table, PlanningContext context) {
        Expression condition = trigger.condition();
        if (condition == null) {
            return null;
        }

        Binder.checkTriggerCondition(trigger, condition, table, context);
        return define(condition, table, context);
    }

    /// That of a parent's trigger, over the columns of a partition.
    public static @Nullable Definition copy(
            Trigger original, Table partition, PlanningContext context) {
        if (original.condition() == null) {
            return null;
        }
        String exact =
                DefinitionPrinter.exact(context.catalog()).print(original.condition(), List.of());
        return define(Parser.expression(exact), partition, context);
    }

    private static Definition define(Expression condition, Table table, PlanningContext context) {
        String name = Naming.exact(context.catalog()).qualified(table);
        Query.Select both =
                (Query.Select)
                        Parser.query("SELECT FROM " + name + " old, " + name + " new").body();
        Query.Select filtered =
                new Query.Select(
                        false,
                        List.of(),
                        List.of(),
                        both.from(),
                        condition,
                        Query.GroupBy.NONE,
                        null,
                        List.of());
        return DefinitionWriter.defineWhere(Query.of(filtered), context);
    }
}
