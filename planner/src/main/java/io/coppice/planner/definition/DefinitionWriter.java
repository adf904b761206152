package io.coppice.planner.definition;

import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Term;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.BindTrace;
import io.coppice.planner.bind.Binder;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds what the catalog is to keep, and gives it as a [Definition].
public final class DefinitionWriter {
    private static final String WHERE = " WHERE ";

    private DefinitionWriter() {}

    /// A default, a check or an index's expression.
    public static StoredExpression define(
            Expression expression,
            @Nullable Table table,
            @Nullable SqlType target,
            String clause,
            PlanningContext context) {
        BindTrace trace = new BindTrace();
        Expr bound = Binder.trace(expression, table, target, clause, context, trace);
        DefinitionBuilder definition = new DefinitionBuilder(trace, context);
        new ExpressionWriter(definition).write(expression);
        return new StoredExpression(bound, definition.build());
    }

    /// The WHERE of a query, with the ranges of its FROM.
    static Definition defineWhere(Query query, PlanningContext context) {
        Definition whole = define(query, List.of(), context);
        List<Term> terms = new ArrayList<>(whole.terms());
        while (!(terms.getFirst() instanceof Term.Words(var words) && words.contains(WHERE))) {
            terms.removeFirst();
        }
        String first = ((Term.Words) terms.getFirst()).text();
        terms.set(0, new Term.Words(first.substring(first.indexOf(WHERE) + WHERE.length())));
        return new Definition(terms, whole.ranges(), whole.commonTables(), whole.references());
    }

    /// A view's query, which has no parameters and neither changes nor locks rows.
    ///
    /// @param names those of the view's columns
    public static Definition define(Query query, List<String> names, PlanningContext context) {
        BindTrace trace = new BindTrace();
        Binder.trace(query, context, trace);
        DefinitionBuilder definition = new DefinitionBuilder(trace, context);
        new QueryWriter(definition, names, true).write(query);
        return definition.build();
    }
}
