package io.coppice.datanode.write;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.RowText;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Term;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.catalog.print.Naming;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.datanode.access.Storage;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.vector.Batch;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The errors of broken constraints, worded as PostgreSQL words them.
public final class Violations {
    private Violations() {}

    /// @param values those of the index's keys
    public static SqlError duplicate(Table table, Index index, @Nullable Object[] values) {
        return table.blame(
                        index.name(),
                        SqlError.of(
                                SqlState.UNIQUE_VIOLATION,
                                "duplicate key value violates unique constraint \"%s\"",
                                index.name()))
                .detail("Key %s already exists.", describe(table, index, values));
    }

    public static SqlError cannotIndex(Table table, Index index, @Nullable Object[] values) {
        return table.blame(
                        index.name(),
                        SqlError.of(
                                SqlState.UNIQUE_VIOLATION,
                                "could not create unique index \"%s\"",
                                index.name()))
                .detail("Key %s is duplicated.", describe(table, index, values));
    }

    /// @param building whether the constraint is being made
    public static SqlError excluded(
            Table table, Index index, List<Object> added, List<Object> stored, boolean building) {
        String message =
                building
                        ? "could not create exclusion constraint \"%s\""
                        : "conflicting key value violates exclusion constraint \"%s\"";
        return table.blame(
                        index.name(),
                        SqlError.of(SqlState.EXCLUSION_VIOLATION, message, index.name()))
                .detail(
                        "Key %s conflicts with %s %s.",
                        describe(table, index, added.toArray()),
                        building ? "key" : "existing key",
                        describe(table, index, stored.toArray()));
    }

    private static String describe(Table table, Index index, @Nullable Object[] values) {
        return describe(table, Lists.map(index.keys(), Index.Key::expression))
                + "="
                + RowText.of(Lists.map(index.keys(), Index.Key::type), values);
    }

    /// A datanode has no catalog, so a type goes by its bare name.
    static String describe(Table table, List<StoredExpression> keys) {
        DefinitionPrinter printer =
                new DefinitionPrinter(
                        Naming.exact(new Catalog(0, List.of())), DefinitionPrinter.Style.PRETTY);
        return keys.stream()
                .map(
                        key ->
                                Lists.any(key.definition().terms(), Violations::needsCatalog)
                                        ? "expression"
                                        : printer.print(
                                                key.definition().map(Violations::withoutCatalog),
                                                table.columns()))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static boolean needsCatalog(Term term) {
        return term instanceof Term.UserOperatorRef
                || term instanceof Term.FieldRef
                || term instanceof Term.RowOf;
    }

    /// The coordinator gives a function its name.
    private static Term withoutCatalog(Term term) {
        return switch (term) {
            case Term.RoutineRef(long oid) -> new Term.Words(Routine.EXACT_QUALIFIER + oid);
            case Term.OperatorRef operator -> new Term.Words(operator.symbol());
            case Term.ExtensionQualifier _ -> new Term.Words("");
            default -> term;
        };
    }

    public static SqlError concurrentUpdate(TransactionHandle handle) {
        return SqlError.of(
                handle.repeatable() ? SqlState.SERIALIZATION_FAILURE : SqlState.RESTART_STATEMENT,
                "could not serialize access due to concurrent update");
    }

    /// Fails on the first row for which a rule is false.
    public static Consumer<Batch> checker(
            List<PlanNode.Check.Rule> rules, Storage.Compiler compiler) {
        UnaryOperator<Batch> conditions =
                compiler.compile(rules.stream().map(PlanNode.Check.Rule::condition).toList());
        return rows -> {
            Batch verdicts = conditions.apply(rows);
            for (int row = 0; row < rows.size(); row++) {
                for (int rule = 0; rule < rules.size(); rule++) {
                    if (verdicts.column(rule).get(row) instanceof Boolean holds && !holds) {
                        throw rules.get(rule)
                                .violation()
                                .toError()
                                .detail(
                                        "Failing row contains %s.",
                                        RowText.of(rows.types(), rows.row(row)));
                    }
                }
            }
        };
    }
}
