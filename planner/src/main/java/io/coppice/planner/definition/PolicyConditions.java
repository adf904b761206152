package io.coppice.planner.definition;

import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Table;
import io.coppice.planner.bind.BindTrace;
import io.coppice.planner.bind.Binder;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.QualifiedName;
import java.util.List;

/// Binds the USING or WITH CHECK of a policy, for the catalog to keep.
public final class PolicyConditions {

    private PolicyConditions() {}

    public static Definition define(Table table, Expression condition, PlanningContext context) {
        String schema = context.catalog().schemaOf(table).name();
        FromItem.Table item =
                new FromItem.Table(new QualifiedName(null, schema, table.name(), 0), false, null);
        BindTrace trace = new BindTrace();
        Binder.tracePolicy(item, condition, context, trace);
        DefinitionBuilder definition = new DefinitionBuilder(trace, context);
        definition.ranges.enterQuery();
        definition.ranges.declare(List.of(item));
        new ExpressionWriter(definition).write(condition);
        return definition.build();
    }
}
