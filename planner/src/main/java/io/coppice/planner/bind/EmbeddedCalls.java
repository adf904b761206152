package io.coppice.planner.bind;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.print.RoutinePrinter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CodeCalls;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Instruction;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.access.RequiredPrivilege;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.parser.ProceduralHeader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Makes the call of a function that needs neither tables nor the session hold its body, so that any node can run it.
/// Each method gives null if the call must be made on the coordinator instead, which also reports a body's mistakes.
record EmbeddedCalls(BindContext binding) {
    /// Of bodies inside one another, each of which may be deep itself.
    private static final int MAX_NESTING = 4;

    private static final int MAX_PARTS = 10_000;

    private static final List<String> OF_TABLE =
            List.of("tg_relid", "tg_relname", "tg_table_name", "tg_table_schema");

    /// A list of schemas that means the same to every role.
    private static final Pattern PLAIN_PATH =
            Pattern.compile("(?:\"\"|[a-z_][a-z_0-9]*+)(?:, ?[a-z_][a-z_0-9]*+)*+");

    /// Those that are stable only because the text of some types depends on the session, or because a dictionary may change.
    private static final Set<String> STABLE_BY_TYPE =
            Set.of(
                    "||",
                    "array_to_json",
                    "array_to_string",
                    "concat",
                    "concat_ws",
                    "format",
                    "json_build_array",
                    "json_build_object",
                    "jsonb_build_array",
                    "jsonb_build_object",
                    "quote_literal",
                    "quote_nullable",
                    "row_to_json",
                    "stable_text_cast",
                    "to_json",
                    "to_jsonb",
                    "unaccent");

    @Nullable RexNode of(RoutineCall call) {
        Routine routine = call.routine();
        RoutineInstance instance = call.instance();
        boolean immutable = routine.traits().volatility() == Volatility.IMMUTABLE;
        PlanningContext context = contextOf(routine);
        if (context == null
                || (!immutable && (binding.inlining == Inlining.IMMUTABLE || hasOwnFrame(routine)))
                || routine.isTrigger()
                || instance.returnsVoid()
                || call.result().equals(SqlType.RECORD)
                || binding.callers.contains(routine.oid())
                || binding.callers.size() >= MAX_NESTING
                || !binding.mayBindBody()) {
            return null;
        }
        BindContext body = binding.forCode(instance, context);
        Expr.Code code;
        try {
            code =
                    routine.body() instanceof Routine.Plpgsql
                            ? procedural(body, instance)
                            : sql(body, instance);
        } catch (SqlError _) {
            return null;
        }
        Volatility actual = volatilityOf(code);
        if (actual != Volatility.IMMUTABLE
                && (binding.inlining == Inlining.IMMUTABLE || hasOwnFrame(routine))) {
            return null;
        }
        Volatility declared = routine.traits().volatility();
        return invoke(
                body,
                routine,
                code,
                Collections.max(List.of(actual, declared)),
                call.arguments(),
                call.result());
    }

    /// The row that a BEFORE row trigger returns.
    @Nullable RexNode of(
            Trigger trigger, Table table, Trigger.Event event, RexNode oldRow, RexNode newRow) {
        Catalog catalog = binding.context.catalog();
        if (!(catalog.find(trigger.function()).orElse(null) instanceof Routine function)
                || !(function.body() instanceof Routine.Plpgsql)
                || hasOwnFrame(function)) {
            return null;
        }
        RoutineInstance instance = RoutineInstance.of(function);
        BindContext body = binding.forCode(instance, binding.context);
        SqlType row = table.sqlType();
        Expr.Code code;
        try {
            Procedural.Program program = instance.program();
            CodeVariables variables = new CodeVariables(body, program, null);
            List<Expr.Constant> facts = trigger.facts(catalog.schemaOf(table).name(), table, event);
            variables.define(0, row);
            variables.define(1, row);
            for (int i = 0; i < facts.size(); i++) {
                if (table.partitioning() != null
                        && OF_TABLE.contains(ProceduralHeader.OF_TRIGGER.get(2 + i))) {
                    variables.define(2 + i, facts.get(i).type());
                } else {
                    variables.fix(2 + i, Rex.leaf(facts.get(i)));
                }
            }
            List<Instruction> steps =
                    new CodeBinder(variables, row, List.of(), 2 + facts.size())
                            .bind(program, "trigger procedure");
            code =
                    new Expr.Code(
                            function.oid(), titleOf(function), false, variables.count(), steps);
        } catch (SqlError _) {
            return null;
        }
        boolean usesOld = reads(code, "old");
        if (table.partitioning() != null && !suitsAnyPartition(code, event)) {
            return null;
        }
        return invoke(
                body,
                function,
                code,
                Volatility.VOLATILE,
                usesOld ? List.of(newRow, oldRow) : List.of(newRow),
                row);
    }

    private static boolean reads(Expr.Code code, String variable) {
        int wanted = ProceduralHeader.OF_TRIGGER.indexOf(variable);
        return Lists.any(
                code.expressions(),
                each ->
                        each.contains(
                                part ->
                                        part instanceof Expr.Parameter(int slot, _)
                                                && slot == wanted));
    }

    /// A new row that no partition takes is an error, even if the trigger would leave it out.
    private static boolean suitsAnyPartition(Expr.Code code, Trigger.Event event) {
        boolean maySkip =
                reads(code, "old")
                        || Lists.any(
                                code.expressions(),
                                each ->
                                        each instanceof Expr.Constant
                                                && each.type() instanceof CompositeType);
        return !Lists.any(OF_TABLE, name -> reads(code, name))
                && !(event == Trigger.Event.INSERT && maySkip);
    }

    /// Whether its role or its settings differ from the caller's, which only an immutable body cannot tell.
    private static boolean hasOwnFrame(Routine routine) {
        return routine.traits().securityDefiner() || !routine.traits().settings().isEmpty();
    }

    /// Where the body's names are looked up. Null if it sets more than a plain search path.
    private @Nullable PlanningContext contextOf(Routine routine) {
        PlanningContext context = binding.context;
        for (Routine.Setting setting : routine.traits().settings()) {
            if (!setting.name().equals("search_path")
                    || !PLAIN_PATH.matcher(setting.value()).matches()) {
                return null;
            }
            List<String> temporary =
                    context.searchPath().stream()
                            .limit(1)
                            .filter(name -> name.startsWith(Schema.TEMPORARY_PREFIX))
                            .toList();
            context =
                    context.searching(
                            Lists.concat(temporary, List.of(setting.value().split(", ?", -1))));
        }
        return context;
    }

    private Expr.Code procedural(BindContext body, RoutineInstance instance) {
        Routine routine = instance.routine();
        Procedural.Program program = instance.program();
        CodeVariables variables = new CodeVariables(body, program, instance.collation());
        if (instance.hasResultVariable()) {
            variables.define(routine.parameters().size() + 1, instance.result());
        }
        List<SqlType> outputTypes =
                routine.outputs().size() > 1
                        ? instance.result().parts()
                        : List.of(instance.result());
        List<Integer> inputs = new ArrayList<>();
        List<Integer> outputs = new ArrayList<>();
        for (int slot = 0; slot < routine.parameters().size(); slot++) {
            Routine.Mode mode = routine.parameters().get(slot).mode();
            variables.define(
                    slot,
                    mode.isInput()
                            ? instance.argumentTypes().get(inputs.size())
                            : outputTypes.get(outputs.size()));
            if (mode.isInput()) {
                inputs.add(slot);
            }
            if (mode.isOutput()) {
                outputs.add(slot);
            }
        }
        if (!inputs.equals(Lists.range(0, inputs.size()))) {
            throw CodeVariables.unsuited();
        }
        List<Instruction> steps =
                new CodeBinder(variables, instance.result(), outputs, routine.parameters().size())
                        .bind(program, "function");
        return new Expr.Code(
                routine.oid(),
                titleOf(routine),
                routine.traits().strict(),
                variables.count(),
                steps);
    }

    private String titleOf(Routine routine) {
        return "PL/pgSQL function "
                + new RoutinePrinter(new NameResolver(binding.context).naming(), routine)
                        .signature();
    }

    private static Expr.Code sql(BindContext body, RoutineInstance instance) {
        List<Statement> statements = instance.statements(body.context.catalog());
        if (statements.size() != 1 || !(statements.getFirst() instanceof Query query)) {
            throw CodeVariables.unsuited();
        }
        Scope scope = Scope.EMPTY.nested(Scope.Visibility.VISIBLE);
        RelNode rel = new RoutineBodyBinder(body, instance).result(query, scope).rel();
        List<RexNode> arguments = scope.argumentsOf(rel);
        RexNode form =
                CodeVariables.readsRows(rel)
                        ? Rex.call(
                                new CallKind.Subquery(
                                        CallKind.Subquery.Kind.SCALAR, Rels.limitOne(rel)),
                                arguments,
                                Rels.types(rel).getFirst())
                        : RexTrees.substituteOuter(CodeVariables.soleValue(rel, body), arguments);
        Expr value = CodeVariables.ofArguments(form, body);
        Routine routine = instance.routine();
        return new Expr.Code(
                routine.oid(),
                "SQL function \"" + routine.name() + "\"",
                routine.traits().strict(),
                instance.argumentTypes().size(),
                List.of(new Instruction.Return("", value)));
    }

    static Volatility volatilityOf(Expr.Code code) {
        Volatility most = Volatility.IMMUTABLE;
        for (Volatility level : List.of(Volatility.STABLE, Volatility.VOLATILE)) {
            if (Lists.any(
                    code.expressions(),
                    each -> each.contains(part -> volatilityOf(part) == level))) {
                most = level;
            }
        }
        return most;
    }

    private static Volatility volatilityOf(Expr part) {
        if (!(part instanceof Expr.Call call)) {
            return Volatility.IMMUTABLE;
        }
        FunctionDefinition function = Functions.bySignature(call.signature());
        boolean fixed =
                function.volatility() == Volatility.STABLE
                        && STABLE_BY_TYPE.contains(function.name())
                        && !Lists.any(
                                Lists.append(call.arguments(), call),
                                value -> value.type().contains(EmbeddedCalls::textMayChange));
        return fixed ? Volatility.IMMUTABLE : function.volatility();
    }

    static boolean textMayChange(SqlType type) {
        return type.textDependsOnSession()
                || type.isUserDefined()
                || type.equals(SqlType.RECORD)
                || Set.of(TypeKind.FLOAT4, TypeKind.FLOAT8, TypeKind.BYTEA, TypeKind.INTERVAL)
                        .contains(type.kind());
    }

    private @Nullable RexNode invoke(
            BindContext body,
            Routine routine,
            Expr.Code code,
            Volatility volatility,
            List<RexNode> arguments,
            SqlType result) {
        // A statement is checked before it starts, but a body only as far as it gets.
        boolean open =
                binding.inlining == Inlining.IMMUTABLE
                        || body.needs().all().stream().allMatch(this::isPublic);
        List<Expr> parts = new ArrayList<>();
        if (!open || CodeCalls.reaches(code, part -> parts.add(part) && parts.size() > MAX_PARTS)) {
            return null;
        }
        parts.forEach(
                part ->
                        ObjectAddress.of(part.type())
                                .ifPresent(type -> body.inlined().add(type.entry())));
        binding.absorb(body, routine, false);
        return Rex.invoke(
                CodeCalls.of(volatility), Lists.concat(List.of(Rex.leaf(code)), arguments), result);
    }

    private boolean isPublic(RequiredPrivilege need) {
        return RolePrivileges.isPublic(binding.context.catalog(), need.object(), need.privilege());
    }
}
