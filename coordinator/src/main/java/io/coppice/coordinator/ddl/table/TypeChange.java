package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Dependency;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Relation;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableDraft;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.DeclaredTypes;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.coordinator.ddl.drop.ObjectDescriptions;
import io.coppice.coordinator.ddl.storage.IndexRules;
import io.coppice.coordinator.ddl.storage.PendingRewrite;
import io.coppice.coordinator.ddl.storage.ShardPlacement;
import io.coppice.coordinator.ddl.storage.TableRewriter;
import io.coppice.coordinator.ddl.storage.TypeDependents;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.AlterAction;
import io.coppice.sql.ast.Expression;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// ALTER COLUMN … TYPE. It rewrites the table, unless every stored value is already right.
record TypeChange(DdlContext context) {
    void apply(long oid, AlterAction.SetType action, PendingRewrite rewrite) {
        Table table = context.table(oid);
        ObjectLookup.requireTopmost(table, "alter column of");
        Column column = ObjectLookup.column(table, action.column());
        SqlType type = Planner.resolveType(action.type(), context.planning());
        new DeclaredTypes(context).admit(table, column.name(), type);
        for (Table member : context.family(oid)) {
            new TypeDependents(context).requireUnstored(member);
            new TypeDependents(context).requireUncomputed(member);
        }
        DeclaredTypes.requireColumnCollation(type, action.collation(), action.column().position());
        requireFreeToChange(table, column);
        requireNoGeneration(table, column);
        if (column.identity() != Column.Identity.NONE) {
            new IdentityColumns(context).retype(table, column, type);
        }
        Expression source =
                action.using() != null ? action.using().node() : TableRewriter.valueOf(column);
        requireCastable(rewrite.original(), column, source, type, action.using() != null);
        if (!rewrite.retype(column.name())) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "cannot alter type of column \"%s\" twice",
                    column.name());
        }
        boolean keepsValues = action.using() == null && keepsValues(column.type(), type);
        boolean places =
                table.distribution() instanceof Distribution.Hashed hashed
                        && hashed.columnId() == column.id();
        if (places) {
            new ShardPlacement(context).retypeKey(oid, type);
        }
        if (places
                || !keepsValues
                || !Objects.equals(
                        column.collation(), column.withCollation(action.collation()).collation())) {
            rewrite.convert(column.name(), source);
        }
        context.editColumn(
                oid,
                column.name(),
                old -> {
                    Expr.Constant absent =
                            keepsValues && old.absent() != null
                                    ? new Expr.Constant(type, old.absent().value())
                                    : null;
                    return old.withType(type, absent)
                            .withCollation(action.collation())
                            .withDefault(convertedDefault(table, old, type), old.identity());
                });
        context.family(oid)
                .forEach(
                        member ->
                                new TuningCommands(context)
                                        .resetAfterTypeChange(member, action.column()));
    }

    /// Binds the indexes and checks again, once every column has its new type.
    void rebind(long oid, PendingRewrite rewrite) {
        if (rewrite.changesTypes()) {
            context.family(oid).forEach(member -> context.editor().put(rebound(member)));
        }
    }

    private static boolean keepsValues(SqlType from, SqlType to) {
        Set<TypeKind> strings = EnumSet.of(TypeKind.TEXT, TypeKind.VARCHAR);
        return from.equals(to)
                || (!to.hasDomain()
                        && strings.contains(from.kind())
                        && strings.contains(to.kind())
                        && (!to.hasModifier()
                                || (from.hasModifier() && to.length() >= from.length())));
    }

    private static void requireNoGeneration(Table table, Column column) {
        if (column.generation() != null) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot alter type of a generated column")
                    .hint("Drop the generated column, and add it again afterwards.");
        }
        List<Column> readers = GeneratedColumns.reading(table, column.id());
        if (!readers.isEmpty()) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot alter type of a column used by a generated column")
                    .detail(
                            "Column \"%s\" is used by generated column \"%s\".",
                            column.name(), readers.getFirst().name());
        }
    }

    private void requireFreeToChange(Table table, Column column) {
        for (Table member : context.family(table.oid())) {
            int id = member.findColumn(column.name()).orElseThrow().id();
            if (member.partitioning() != null && member.partitioning().inputIds().contains(id)) {
                throw SqlError.of(
                        SqlState.INVALID_TABLE_DEFINITION,
                        "cannot alter column \"%s\" because it is part of the partition key of relation \"%s\"",
                        column.name(),
                        member.name());
            }
            for (Dependency edge :
                    context.catalog().dependencies().to(ObjectAddress.column(member.oid(), id))) {
                if (edge.dependent().kind() == ObjectAddress.Kind.POLICY) {
                    throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot alter type of a column used in a policy definition");
                }
                if (edge.dependent().kind() == ObjectAddress.Kind.TRIGGER) {
                    throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot alter type of a column used in a trigger definition");
                }
                if (context.catalog().find(edge.dependent().entry()).orElseThrow()
                        instanceof Routine) {
                    String name =
                            new ObjectDescriptions(new NameResolver(context.planning()).naming())
                                    .of(edge.dependent());
                    throw SqlError.of(
                                    SqlState.FEATURE_NOT_SUPPORTED,
                                    "cannot alter type of a column used by a function or procedure")
                            .detail("%s depends on column \"%s\"", name, column.name());
                }
                if (context.catalog().find(edge.dependent().entry()).orElseThrow()
                                instanceof Relation view
                        && (view instanceof View
                                || (view instanceof Table stored && stored.isMaterializedView()))) {
                    String name =
                            new ObjectDescriptions(new NameResolver(context.planning()).naming())
                                    .of(ObjectAddress.of(view.oid()));
                    throw SqlError.of(
                                    SqlState.FEATURE_NOT_SUPPORTED,
                                    "cannot alter type of a column used by a view or rule")
                            .detail(
                                    "rule _RETURN on %s depends on column \"%s\"",
                                    name, column.name());
                }
            }
        }
    }

    private void requireCastable(
            Table table, Column column, Expression source, SqlType type, boolean using) {
        SqlType from =
                Planner.bindExpression(
                                source, table, null, "transform expressions", context.planning())
                        .type();
        try {
            Planner.bindExpression(
                    source, table, type, "transform expressions", context.planning());
        } catch (SqlError e) {
            if (e.state() != SqlState.DATATYPE_MISMATCH || from.equals(type)) {
                throw e;
            }
            throw SqlError.of(
                            SqlState.DATATYPE_MISMATCH,
                            "%scolumn \"%s\" cannot be cast automatically to type %s",
                            using ? "result of USING clause for " : "",
                            column.name(),
                            type.displayName())
                    .hint(
                            using
                                    ? "You might need to add an explicit cast."
                                    : "You might need to specify \"USING %s::%s\".",
                            column.name(),
                            type.displayName());
        }
    }

    private @Nullable StoredExpression convertedDefault(Table table, Column column, SqlType type) {
        StoredExpression value = column.defaultValue();
        if (value == null) {
            return null;
        }
        try {
            return new StoredExpressions(context).rebind(value, table, type, "DEFAULT expressions");
        } catch (SqlError _) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "default for column \"%s\" cannot be cast automatically to type %s",
                    column.name(),
                    type.displayName());
        }
    }

    /// The table with its indexes and checks bound to the types that its columns have now.
    private Table rebound(Table table) {
        StoredExpressions expressions = new StoredExpressions(context);
        Table next = table.edited(draft -> rebindRules(draft, table, expressions));
        next.indexes().forEach(IndexRules::requireUsable);
        next.sortBy().forEach(id -> IndexRules.requireOrdered(next.column(id).type()));
        return next;
    }

    private static void rebindRules(TableDraft draft, Table table, StoredExpressions expressions) {
        draft.changeRules(
                expression -> expressions.rebind(expression, table, null, "index expressions"),
                condition ->
                        expressions.rebind(condition, table, SqlType.BOOL, "check constraints"));
    }
}
