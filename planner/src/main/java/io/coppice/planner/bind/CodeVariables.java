package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Instruction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Procedural.Target;
import io.coppice.sql.ast.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// The variables of a body that [CodeBinder] binds, and the expressions over them.
final class CodeVariables {
    /// Of statements and expressions together. Whatever walks them has an ordinary stack.
    private static final int MAX_DEPTH = 60;

    private final BindContext body;
    private final Procedural.Conflict conflict;
    private final List<SqlType> types;

    /// Those whose values are known now, and which therefore cannot be assigned.
    private final Map<Integer, RexNode> known = new HashMap<>();

    private VariableCollations collations;
    private int depth;

    /// @param body made by [BindContext#forInlining]
    CodeVariables(BindContext body, Procedural.Program program, @Nullable String collation) {
        collations = VariableCollations.of(collation);
        this.body = body;
        conflict = program.conflict();
        types = new ArrayList<>(Collections.nCopies(program.variables(), SqlType.TEXT));
    }

    static SqlError unsuited() {
        return SqlError.unsupported("running this body without a session");
    }

    int count() {
        return types.size();
    }

    void define(int slot, SqlType type) {
        if (type.contains(part -> part.equals(SqlType.RECORD))) {
            throw unsuited();
        }
        types.set(slot, type);
    }

    void fix(int slot, RexNode constant) {
        define(slot, Rex.type(constant));
        known.put(slot, constant);
    }

    /// Returns the slot of a new one, which has no name.
    int add(SqlType type) {
        types.add(type);
        return types.size() - 1;
    }

    RexNode read(int slot) {
        return known.getOrDefault(slot, Rex.leaf(new Expr.Parameter(slot, types.get(slot))));
    }

    void nested(Runnable bind) {
        if (++depth > MAX_DEPTH) {
            throw unsuited();
        }
        bind.run();
        depth--;
    }

    Instruction declare(String place, Procedural.Declaration declaration) {
        SqlType type = new VariableTypes(body.names(), this::typeOf).of(declaration);
        collations = collations.declaring(declaration, body.names());
        int slot = declaration.variable().slot();
        define(slot, type);
        Target whole = new Target(declaration.variable(), null);
        if (declaration.initial() != null) {
            return assign(place, whole, declaration.initial());
        }
        if (type.hasDomain() && !isRow(type)) {
            return store(place, whole, converted(Rex.nullOf(SqlType.TEXT), type));
        }
        if (type instanceof DomainType) {
            throw unsuited();
        }
        return new Instruction.Assign(place, slot, new Expr.Constant(type, null));
    }

    SqlType typeOf(Target target) {
        SqlType type = types.get(target.variable().slot());
        return target.field() == null
                ? type
                : type.base().parts().get(placeOf(target.field(), target));
    }

    private int placeOf(String field, Target target) {
        return ProceduralStatement.placeOf(
                field, target.variable().name(), types.get(target.variable().slot()));
    }

    Instruction assign(String place, Target target, Sql written) {
        SqlType type = typeOf(target);
        return store(
                place,
                target,
                written.path().isEmpty() ? valueOfType(written, type) : value(written, type));
    }

    Instruction assign(String place, Target target, int fromSlot) {
        SqlType type = typeOf(target);
        if (isRow(type) && !type.equals(types.get(fromSlot))) {
            throw unsuited();
        }
        return store(place, target, converted(read(fromSlot), type));
    }

    private Expr converted(RexNode value, SqlType type) {
        return lower(
                Rex.type(value).equals(type) ? value : ProceduralBinder.convert(body, value, type));
    }

    private Instruction store(String place, Target target, Expr value) {
        Procedural.Variable variable = target.variable();
        int slot = variable.slot();
        if (known.containsKey(slot)) {
            throw unsuited();
        }
        if (target.field() == null) {
            String complaint =
                    "null value cannot be assigned to variable \""
                            + variable.name()
                            + "\" declared NOT NULL";
            return new Instruction.Assign(
                    place, slot, variable.notNull() ? notNull(value, complaint) : value);
        }
        // What a table keeps outlasts the places of a type's fields.
        if (!(types.get(slot) instanceof CompositeType row)
                || body.inlining == Inlining.IMMUTABLE) {
            throw unsuited();
        }
        return new Instruction.AssignField(
                place, slot, row, placeOf(target.field(), target), value);
    }

    static Expr notNull(Expr value, String complaint) {
        SqlError error = SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "%s", complaint);
        return value instanceof Expr.Constant constant && constant.value() != null
                ? value
                : new Expr.Coalesce(
                        List.of(value, new Expr.Raise(error.report(), value.type())), value.type());
    }

    private static boolean isRow(SqlType type) {
        return type.base().kind() == TypeKind.RECORD;
    }

    /// A value converted as by an assignment. A row must have the type already, since its fields would go by rules of their own.
    Expr valueOfType(Sql written, SqlType type) {
        if (!isRow(type)) {
            return value(written, type);
        }
        Expr value = value(written, null);
        if (value instanceof Expr.Constant constant
                && constant.value() == null
                && type instanceof CompositeType) {
            return new Expr.Constant(type, null);
        }
        if (!value.type().equals(type)) {
            throw unsuited();
        }
        return value;
    }

    /// @param target null to leave it the type that it has
    Expr value(Sql written, @Nullable SqlType target) {
        List<Integer> slots = Lists.map(written.variables(), each -> each.variable().slot());
        ProceduralStatement statement =
                new ProceduralStatement(
                        written, Lists.map(slots, types::get), collations, conflict, target);
        if (!(written.statement() instanceof Query)) {
            throw unsuited();
        }
        BindContext inner = body.forExpression(statement);
        RelNode rel = new ProceduralBinder(inner, statement).bind().rel();
        RexNode value = withoutQueries(soleValue(rel, inner), inner, MAX_DEPTH - depth);
        body.absorb(inner);
        return lower(
                RexTrees.rewrite(
                        value,
                        part ->
                                RexTrees.callKind(part)
                                                instanceof
                                                CallKind.Leaf(Expr.Parameter(int index, var type))
                                        ? Rex.relabel(read(slots.get(index)), type)
                                        : null));
    }

    /// Whether a query does more than compute one row.
    static boolean readsRows(RelNode rel) {
        return Rels.contains(rel, part -> !(part instanceof LogicalProject || Rels.isUnit(part)));
    }

    /// What a query without FROM computes. A volatile value and its conversion are two projections.
    static RexNode soleValue(RelNode rel, BindContext binding) {
        if (binding.writes() || !(rel instanceof LogicalProject project) || Rels.width(rel) != 1) {
            throw unsuited();
        }
        RexNode value = project.getProjects().getFirst();
        if (Rels.isUnit(project.getInput())) {
            return value;
        }
        if (!isConversion(value)) {
            throw unsuited();
        }
        return RexTrees.substitute(value, List.of(soleValue(project.getInput(), binding)));
    }

    /// Whether it always computes one column, and just once.
    private static boolean isConversion(RexNode value) {
        List<RexNode> reading = Lists.filter(RexTrees.operands(value), RexTrees::readsColumns);
        CallKind kind = RexTrees.callKind(value);
        return value instanceof RexInputRef
                || ((kind instanceof CallKind.Invoke || kind instanceof CallKind.Relabel)
                        && reading.size() == 1
                        && isConversion(reading.getFirst()));
    }

    private Expr lower(RexNode value) {
        return lower(value, MAX_DEPTH - depth);
    }

    /// The whole of a body in SQL, over columns that stand for its arguments.
    static Expr ofArguments(RexNode value, BindContext body) {
        return lower(withoutQueries(value, body, MAX_DEPTH), MAX_DEPTH)
                .mapColumns(column -> new Expr.Parameter(column.index(), column.type()));
    }

    private static RexNode withoutQueries(RexNode value, BindContext binding, int levels) {
        if (binding.writes() || isDeeperThan(levels, value)) {
            throw unsuited();
        }
        return CodeQueries.embed(value, binding, levels);
    }

    static Expr lower(RexNode value, int levels) {
        if (isDeeperThan(levels, value)
                || !RexTrees.isExecutable(value)
                || RexTrees.needsSession(value)
                || RexTrees.has(value, CallKind.Once.class)) {
            throw unsuited();
        }
        return EngineExpressions.lower(
                Simplifier.simplify(RexTrees.rewrite(value, CodeVariables::label)));
    }

    /// A literal that is assigned to an enum is read now, as one in an expression is. Null for anything else.
    private static @Nullable RexNode label(RexNode part) {
        return RexTrees.isCallOf(part, ProceduralBinder.THROUGH_TEXT)
                        && Rex.type(part).enumType() != null
                        && RexTrees.constant(RexTrees.operand(part, 0))
                                instanceof Expr.Constant(var type, Bytes text)
                        && type.equals(SqlType.TEXT)
                ? Rex.leaf(Binder.string(text.toString(), Rex.type(part), Environment.DETACHED))
                : null;
    }

    private static boolean isDeeperThan(int levels, RexNode value) {
        return levels < 0
                || Lists.any(
                        RexTrees.operands(value), operand -> isDeeperThan(levels - 1, operand));
    }
}
