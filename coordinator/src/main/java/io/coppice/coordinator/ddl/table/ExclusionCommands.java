package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Deferral;
import io.coppice.catalog.model.Exclusion;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.ConstraintSpec;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.QualifiedName;
import java.util.List;
import java.util.Set;

/// Exclusion constraints. Each is a key whose index has an [Exclusion] for each of its parts.
record ExclusionCommands(DdlContext context) {
    private static final Set<String> GIST_OPERATORS = Set.of("<>", Exclusion.OVERLAPS, "-|-");

    /// @param only see [ConstraintCommands#addKey]
    void add(Table table, ConstraintSpec.Exclude spec, ExistingRows rows, boolean only) {
        IndexCommands indexes = new IndexCommands(context);
        Index plain = indexes.define(indexOf(spec, table), table);
        if (!plain.kind().isStandard()
                || plain.kind() == Index.Kind.GIN
                || plain.kind() == Index.Kind.BRIN) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "access method \"%s\" does not support exclusion constraints",
                    plain.kind().method());
        }
        List<Index.Key> keys =
                Lists.generate(
                        plain.keys().size(),
                        part ->
                                plain.keys()
                                        .get(part)
                                        .excluding(exclusion(table, plain, spec, part)));
        NewNames names = new NewNames(context);
        String name =
                spec.name() != null
                        ? spec.name()
                        : names.inventIndexName(table, keys, plain.columns(), null);
        names.claim(table.schema(), name, false);
        NewNames.requireFreeConstraint(table, name);
        indexes.add(
                plain.withKeys(keys)
                        .withName(name)
                        .withIncomplete(only)
                        .withDeferral(Deferral.valueOf(spec.deferral().name())),
                rows != ExistingRows.NONE,
                new Constraint.Key(context.editor().newOid(), name, false, plain.oid()));
    }

    private static Ddl.CreateIndex indexOf(ConstraintSpec.Exclude spec, Table table) {
        return new Ddl.CreateIndex(
                spec.name(),
                new QualifiedName(null, null, table.name(), 0),
                false,
                false,
                false,
                false,
                spec.method(),
                spec.keys(),
                spec.include(),
                false,
                spec.options(),
                spec.where());
    }

    private Exclusion exclusion(Table table, Index index, ConstraintSpec.Exclude spec, int part) {
        String operator = spec.operators().get(part);
        Expression key = spec.keys().get(part).expression().node();
        Expression applied = new Expression.Operator(operator, key, key, key.position());
        Expr bound =
                new StoredExpressions(context)
                        .bind(applied, table, SqlType.BOOL, "index expressions")
                        .bound();
        SqlType type = index.keys().get(part).type();
        if (operator.equals(Exclusion.EQUAL)) {
            return new Exclusion(operator, null);
        }
        if (index.isInverted() && GIST_OPERATORS.contains(operator)) {
            if (operator.equals("<>")) {
                return new Exclusion(operator, null);
            }
            if (bound instanceof Expr.Call call
                    && !RoutineCalls.isCalledIn(call)
                    && call.signature().startsWith(operator + "(")) {
                Expr any = new Expr.Constant(type, null);
                return new Exclusion(
                        operator, new Expr.Call(call.signature(), List.of(any, any), call.type()));
            }
        }
        throw SqlError.unsupported(
                        "operator %s on type %s in an exclusion constraint with %s",
                        operator, type.displayName(), index.kind().method())
                .hint("Use =, or with gist also <>, && or -|-.");
    }
}
