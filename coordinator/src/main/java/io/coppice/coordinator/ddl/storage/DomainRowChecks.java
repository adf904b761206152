package io.coppice.coordinator.ddl.storage;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.DomainChecks;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.StoredExpressions;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import java.util.List;

/// Keeps the values that tables hold within the constraints of their domains.
public record DomainRowChecks(DdlContext context) {
    /// Fails if a stored value breaks a constraint. As in PostgreSQL, arrays and composite values cannot be checked.
    public void verify(Domain domain, Domain.Rule rule) {
        List<TypeDependents.Holder> holders = new TypeDependents(context).holders(domain.oid());
        for (TypeDependents.Holder holder : holders) {
            if (!isOrDerivesFrom(holder.column().type(), domain.oid())) {
                throw SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "cannot alter type \"%s\" because column \"%s\" uses it",
                        domain.name(),
                        holder);
            }
        }
        String violation =
                rule.condition() == null
                        ? "value IS NOT DISTINCT FROM NULL"
                        : "NOT (" + conditionText(domain, rule.condition()) + ")";
        InternalQueries queries = new InternalQueries(context);
        for (TypeDependents.Holder holder :
                Lists.filter(holders, each -> each.table().partitioning() == null)) {
            String column = Keywords.quoteIfNeeded(holder.column().name());
            String query =
                    "SELECT 1 FROM (SELECT %s FROM %s) t (value) WHERE %s"
                            .formatted(column, queries.quoted(holder.table()), violation);
            if (queries.anyRow(query).isPresent()) {
                throw violated(rule, holder.table(), holder.column().name());
            }
        }
    }

    private String conditionText(Domain domain, StoredExpression condition) {
        return DefinitionPrinter.exact(context.catalog())
                .print(condition.definition(), List.of(domain.value()));
    }

    private static SqlError violated(Domain.Rule rule, Table table, String column) {
        SqlError error =
                rule.condition() == null
                        ? SqlError.of(
                                SqlState.NOT_NULL_VIOLATION,
                                "column \"%s\" of table \"%s\" contains null values",
                                column,
                                table.name())
                        : SqlError.of(
                                SqlState.CHECK_VIOLATION,
                                "column \"%s\" of table \"%s\" contains values that violate the new constraint",
                                column,
                                table.name());
        return table.blame(error).with(SqlError.Field.COLUMN, column);
    }

    private static boolean isOrDerivesFrom(SqlType type, long domain) {
        return type.oid() == domain
                || (type instanceof DomainType derived
                        && isOrDerivesFrom(derived.parent(), domain));
    }

    /// Datanodes run a foreign key's actions and know no domain, so an action must be sure to suit it.
    public void requireSafeActions(Table child, Constraint.ForeignKey key) {
        DomainChecks domains = new DomainChecks(context.catalog());
        List<Constraint.Action> actions = List.of(key.onDelete(), key.onUpdate());
        for (int i = 0; i < key.columns().size(); i++) {
            Column column = child.column(key.columns().get(i));
            SqlType type = column.type();
            if (!(type instanceof DomainType)) {
                continue;
            }
            SqlType referenced =
                    context.table(key.parent()).column(key.parentColumns().get(i)).type();
            boolean copies =
                    key.onUpdate() == Constraint.Action.CASCADE
                            && domains.isConstrained(type)
                            && !isOrDerivesFrom(referenced, type.oid());
            boolean resets = actions.contains(Constraint.Action.SET_DEFAULT);
            boolean clears = resets || actions.contains(Constraint.Action.SET_NULL);
            if (copies
                    || (clears && !allowsNull(type))
                    || (resets && domains.domain(type).defaultValue() != null)) {
                throw SqlError.unsupported(
                                "a referential action that needs the constraints or the default of domain %s",
                                type)
                        .detail(
                                "Constraint \"%s\" of table \"%s\" assigns to column \"%s\".",
                                key.name(), child.name(), column.name());
            }
        }
    }

    private boolean allowsNull(SqlType domain) {
        try {
            new StoredExpressions(context)
                    .evaluate(
                            new DomainChecks(context.catalog())
                                    .call(new Expr.Constant(domain, null), domain));
            return true;
        } catch (SqlError _) {
            return false;
        }
    }
}
