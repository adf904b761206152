package io.coppice.coordinator.ddl.context;

import io.coppice.catalog.model.Extension;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PartialAggregate;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.ProjectionAggregates;
import io.coppice.planner.definition.DefinitionWriter;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.parser.Parser;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds the expressions that a table keeps.
public record StoredExpressions(DdlContext context) {
    /// See `Planner.bindExpression`.
    public StoredExpression bind(
            Expression expression, @Nullable Table table, @Nullable SqlType type, String clause) {
        StoredExpression stored =
                DefinitionWriter.define(expression, table, type, clause, context.planning());
        lockTypes(stored.bound());
        for (ObjectAddress used : stored.definition().references()) {
            if (context.catalog().find(used.entry()).orElse(null) instanceof Routine routine) {
                context.lock(routine.oid(), TableLock.ACCESS_SHARE);
                context.rights().require(routine.oid(), Privilege.EXECUTE);
            } else if (context.catalog().find(used.entry()).orElse(null) instanceof Extension) {
                context.lock(used.entry(), TableLock.ACCESS_SHARE);
            }
        }
        return stored;
    }

    private void lockTypes(Expr expression) {
        new DeclaredTypes(context).lock(expression.type());
        expression.children().forEach(this::lockTypes);
    }

    /// The same expression over a table whose columns have other types now, or for another type of result.
    public StoredExpression rebind(
            StoredExpression expression, Table table, @Nullable SqlType type, String clause) {
        return bind(syntaxOf(expression, table), table, type, clauseOf(expression, clause));
    }

    /// A projection's aggregates are among the expressions of indexes, but are bound as a clause of their own.
    public static String clauseOf(StoredExpression expression, String usual) {
        return PartialAggregate.isPacked(expression.bound()) ? ProjectionAggregates.CLAUSE : usual;
    }

    Expression syntaxOf(StoredExpression expression, Table table) {
        return Parser.expression(
                DefinitionPrinter.exact(context.catalog()).print(expression, table));
    }

    /// The value of an expression that reads no column.
    public Expr.Constant evaluate(Expr expression) {
        return new Expr.Constant(
                expression.type(),
                new Bindings(context.planning().environment(), List.of()).value(expression));
    }

    public static boolean isImmutable(StoredExpression expression) {
        return !expression.bound().contains(StoredExpressions::isMutableCall);
    }

    public static boolean isMutableCall(Expr part) {
        return part instanceof Expr.Call call
                && Functions.bySignature(call.signature()).volatility() != Volatility.IMMUTABLE
                && !joinsFixedText(call);
    }

    /// `text || value` is stable only for the types whose text depends on the session.
    private static boolean joinsFixedText(Expr.Call call) {
        return Set.of("||(text,anynonarray)", "||(anynonarray,text)").contains(call.signature())
                && !Lists.any(
                        call.arguments(),
                        argument ->
                                argument.type().textDependsOnSession()
                                        || argument.type().base().isUserDefined());
    }
}
