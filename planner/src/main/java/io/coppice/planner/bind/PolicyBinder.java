package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Policy;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.access.Identity;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// The policies of a table that bind one role: as filters on the rows that are read, and as checks of those that are written.
///
/// @param view the view whose owner that role is, or null if it is the statement's
record PolicyBinder(BindContext binding, Table table, @Nullable Long view, RolePrivileges rights) {
    /// What a check is of, and how its failure reads.
    enum Subject {
        NEW_ROW("new row", ""),
        CONFLICTING_ROW("new row", " (USING expression)"),
        MERGED_ROW("target row", " (USING expression)");

        private final String noun;
        private final String clause;

        Subject(String noun, String clause) {
            this.noun = noun;
            this.clause = clause;
        }
    }

    /// @param policy the restrictive one that asks for it, or null for the permissive ones together
    private record Requirement(@Nullable String policy, RexNode condition) {}

    /// Null if the role sees and may write every row.
    static @Nullable PolicyBinder of(BindContext binding, Table table, @Nullable Long view) {
        PlanningContext context = binding.context;
        if (!table.rowSecurity().enabled()
                || !binding.forUser
                || context.role() == PlanningContext.NO_ROLE) {
            return null;
        }
        RolePrivileges rights =
                rightsOf(
                        context,
                        view == null ? context.role() : context.catalog().access(view).owner());
        if (!rights.isBoundByPolicies(table)) {
            return null;
        }
        if (!context.allowsPolicies()) {
            SqlError error =
                    RolePrivileges.denied(
                            "query would be affected by row-level security policy for table \"%s\"",
                            table.name());
            throw rights.owns(table.oid())
                    ? error.hint(
                            "To disable the policy for the table's owner, use ALTER TABLE NO FORCE ROW LEVEL SECURITY.")
                    : error;
        }
        return new PolicyBinder(binding, table, view, rights);
    }

    private static RolePrivileges rightsOf(PlanningContext context, long role) {
        Catalog catalog = context.catalog();
        return new RolePrivileges(
                catalog,
                context.database(),
                catalog.findRole(role).orElseThrow(Identity::roleDropped));
    }

    /// Fails unless a new policy's condition is a sound one.
    static void check(BindContext binding, FromItem.Table table, Expression condition) {
        Scope scope = new FromBinder(binding).item(table, Scope.EMPTY).scope();
        RexNode bound = condition(binding, scope, condition);
        if (RexTrees.contains(bound, GroupBinder::isAggregate)) {
            Clause.plain("policy expressions")
                    .require(Clause.Feature.AGGREGATES, condition.position());
        }
        if (!binding.parameterTypes().isEmpty()) {
            throw SqlError.of(
                    SqlState.UNDEFINED_PARAMETER,
                    "there is no parameter $%d",
                    binding.parameterTypes().size());
        }
        if (binding.writes()) {
            throw SqlError.unsupported("a policy that locks rows");
        }
        // Its readers will not need to look into the schemas that it names.
        rightsOf(binding.context, binding.context.role())
                .require(
                        Lists.filter(
                                binding.needs().all(),
                                need -> need.privilege() == Privilege.USAGE));
    }

    private static RexNode condition(BindContext binding, Scope scope, Expression written) {
        return new ExpressionBinder(binding, scope, Clause.plain("policy expressions"))
                .condition(written, "POLICY");
    }

    /// The rows that pass the USING conditions of all these commands. No other condition sees the rest.
    RelNode filter(RelNode rows, RangeVariable stored, List<Policy.Command> commands) {
        List<RexNode> terms = new ArrayList<>();
        for (Policy.Command command : commands) {
            List<Requirement> all = requirements(command, Policy::using, stored);
            Lists.append(all.subList(1, all.size()), all.getFirst())
                    .forEach(each -> terms.add(each.condition()));
        }
        return terms.stream().allMatch(Rex.TRUE::equals)
                ? rows
                : CheckRel.barrier(Rels.filter(rows, terms));
    }

    /// The same rows, once each has passed a command's policies.
    ///
    /// @param row the table's columns among them
    RelNode enforce(RelNode rows, RangeVariable row, Policy.Command command, Subject subject) {
        List<Requirement> all =
                Lists.filter(
                        requirements(
                                command,
                                policy ->
                                        subject == Subject.NEW_ROW
                                                        && command != Policy.Command.SELECT
                                                        && policy.check() != null
                                                ? policy.check()
                                                : policy.using(),
                                row),
                        each -> !each.condition().equals(Rex.TRUE));
        if (all.isEmpty()) {
            return rows;
        }
        int width = Rels.width(rows);
        List<PlanNode.Check.Rule> rules =
                Lists.generate(
                        all.size(),
                        i ->
                                new PlanNode.Check.Rule(
                                        new Expr.Column(width + i, SqlType.BOOL),
                                        violation(subject, all.get(i).policy())));
        RelNode judged =
                Rels.extend(
                        rows,
                        Lists.map(all, each -> Rex.isTrue(besideRows(rows, each.condition()))));
        return Rels.trim(new CheckRel(judged, rules, List.of()), width);
    }

    /// Asks the session once, beforehand, so that stored rows need not come to the coordinator to be checked.
    private RexNode besideRows(RelNode rows, RexNode condition) {
        if (RexTrees.callsRoutine(condition)
                || !Rels.contains(
                        rows, node -> node instanceof ScanRel || node instanceof SharedRel)) {
            return condition;
        }
        return RexTrees.rewrite(
                condition,
                part ->
                        RexTrees.callsSession(part)
                                        && RexTrees.isInvariant(part)
                                        && RexTrees.isExecutable(part)
                                ? asSubquery(part)
                                : null);
    }

    private RexNode asSubquery(RexNode value) {
        RelNode query = Rels.project(Rels.unit(binding.cluster), List.of(value));
        return Rex.call(
                new CallKind.Subquery(CallKind.Subquery.Kind.SCALAR, query),
                List.of(),
                Rex.type(value));
    }

    private SqlError.Report violation(Subject subject, @Nullable String policy) {
        return RolePrivileges.denied(
                        "%s violates row-level security policy%s%s for table \"%s\"",
                        subject.noun,
                        policy == null ? "" : " \"" + policy + "\"",
                        subject.clause,
                        table.name())
                .report();
    }

    /// That of the permissive policies comes first. Without any of those, no row passes.
    private List<Requirement> requirements(
            Policy.Command command,
            Function<Policy, @Nullable Definition> clause,
            RangeVariable row) {
        List<Policy> policies =
                Lists.filter(
                        table.rowSecurity().policies(),
                        policy ->
                                policy.isFor(command)
                                        && rights.isNamedBy(policy)
                                        && clause.apply(policy) != null);
        Function<Policy, RexNode> bind = policy -> bind(requireNonNull(clause.apply(policy)), row);
        List<Policy> permissive = Lists.filter(policies, Policy::permissive);
        if (permissive.isEmpty()) {
            return List.of(new Requirement(null, Rex.FALSE));
        }
        return Lists.concat(
                List.of(new Requirement(null, Rex.or(Lists.map(permissive, bind)))),
                Lists.map(
                        Lists.except(policies, permissive),
                        policy -> new Requirement(policy.name(), bind.apply(policy))));
    }

    private RexNode bind(Definition condition, RangeVariable row) {
        if (condition.ranges().size() > 1 && binding.policyTables.contains(table.oid())) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION,
                    "infinite recursion detected in policy for relation \"%s\"",
                    table.name());
        }
        Expression written =
                Parser.expression(
                        DefinitionPrinter.exact(binding.context.catalog())
                                .print(condition, List.of()));
        binding.policyTables.add(table.oid());
        try {
            return binding.onBehalfOf(view, () -> condition(binding, scopeOf(row), written));
        } finally {
            binding.policyTables.removeLast();
        }
    }

    /// Its fields name no relation, since a policy reads them without a privilege.
    private Scope scopeOf(RangeVariable row) {
        List<Field> fields =
                Lists.map(
                        row.columns(),
                        field ->
                                Field.computed(field.name(), field.value())
                                        .withCollation(field.collation()));
        return Scope.EMPTY.with(
                RangeVariable.of(table.name(), fields)
                        .ofRelation(table.oid())
                        .withHidden(ScanRel.TABLE_OID.name(), partitionOf(row)));
    }

    private RexNode partitionOf(RangeVariable row) {
        if (row.origin() instanceof RangeVariable.StoredRows stored) {
            return stored.partition();
        }
        return table.partitioning() == null
                ? Rex.constant(SqlType.OID, table.oid())
                : Rex.raise(
                        SqlError.unsupported(
                                "reading tableoid in the policy of a partitioned table's new row"),
                        SqlType.OID);
    }
}
