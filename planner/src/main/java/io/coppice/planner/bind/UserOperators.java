package io.coppice.planner.bind;

import io.coppice.catalog.model.Operator;
import io.coppice.catalog.model.Routine;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.ExtensionType;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Resolves the operators that users have made. None has the name and the operands of a built-in one, so a use whose
/// types a built-in one takes keeps its meaning, in a stored definition too.
public final class UserOperators {
    private final BindContext binding;

    UserOperators(BindContext binding) {
        this.binding = binding;
    }

    /// Whether a built-in operator would take the uses that are meant for one of this name and these operands.
    public static boolean isHidden(String name, List<SqlType> operands) {
        return Lists.any(
                List.of(SqlType.INT4, SqlType.TEXT),
                sample -> {
                    List<SqlType> actual =
                            Lists.map(
                                    operands, new PolymorphicTypes(sample, sample, true)::resolve);
                    return isBuiltIn(name, actual) || isOfExtension(name, actual);
                });
    }

    /// Installed or not, as it may be at any time.
    private static boolean isOfExtension(String name, List<SqlType> operands) {
        if (Lists.any(operands, type -> type.base() instanceof ExtensionType)) {
            return !Functions.ofExtensionsByName(name).isEmpty();
        }
        return !OverloadResolver.best(
                        CallResolver.candidates(
                                Functions.ofExtensionsByName(name), operands.size(), List.of()),
                        operands,
                        true)
                .isEmpty();
    }

    private static boolean isBuiltIn(String name, List<SqlType> operands) {
        if (operands.size() == 2 && Comparisons.named(name) != null) {
            SqlType type =
                    Comparisons.comparedAs(
                            operands.getFirst().withoutModifier(),
                            operands.getLast().withoutModifier());
            return type != null && type.isComparable();
        }
        return CallResolver.bestOperators(name, operands).size() == 1;
    }

    /// Null if it is left to the built-in operators.
    @Nullable RexNode written(Expression.Operator use, List<RexNode> operands) {
        if (use.inCatalog() || !binding.context.catalog().hasOperators()) {
            return null;
        }
        Operator chosen = choose(parse(use.name(), use.position()), operands);
        if (chosen == null) {
            return null;
        }
        BindTrace trace = binding.trace();
        if (trace != null) {
            trace.usersOperators.put(use, chosen.oid());
        }
        return apply(chosen, operands);
    }

    /// As [#written], for an operator that IN, ANY, CASE or their kin apply.
    @Nullable RexNode implied(String name, RexNode left, RexNode right, int position) {
        if (!binding.context.catalog().hasOperators()) {
            return null;
        }
        List<RexNode> operands = List.of(left, right);
        Operator chosen = choose(parse(name, position), operands);
        if (chosen == null) {
            return null;
        }
        if (binding.trace() != null) {
            throw SqlError.unsupported(
                            "a definition that applies a user's operator without writing it between two values")
                    .at(position);
        }
        return binding.coercions.require(apply(chosen, operands), SqlType.BOOL, name);
    }

    boolean takes(String name, RexNode left, RexNode right, int position) {
        return binding.context.catalog().hasOperators()
                && choose(parse(name, position), List.of(left, right)) != null;
    }

    private static QualifiedName parse(String written, int position) {
        int dot = written.lastIndexOf('.');
        return new QualifiedName(
                null,
                dot < 0 ? null : written.substring(0, dot),
                written.substring(dot + 1),
                position);
    }

    private @Nullable Operator choose(QualifiedName name, List<RexNode> operands) {
        List<OverloadResolver.Candidate<Operator>> all = candidates(name, operands.size());
        if (all.isEmpty()) {
            return null;
        }
        List<SqlType> given = Lists.map(Rex.types(operands), PolymorphicTypes::plain);
        List<SqlType> known = Lists.filter(given, type -> type.kind() != TypeKind.UNKNOWN);
        boolean builtIn =
                (name.schema() == null && isBuiltIn(name.name(), given))
                        || isOfExtension(name.name(), given);
        if (builtIn && known.size() == given.size()) {
            return null;
        }
        // A literal is first taken to be of the other operand's type.
        List<SqlType> alike = known.size() == 1 ? Lists.map(given, _ -> known.getFirst()) : given;
        List<OverloadResolver.Candidate<Operator>> best =
                Lists.filter(all, each -> oids(each.parameters()).equals(oids(alike)));
        if (best.isEmpty()) {
            best =
                    builtIn
                            ? RoutineResolver.best(
                                    Lists.filter(all, each -> namesUsersType(each, given)),
                                    given,
                                    _ -> true)
                            : RoutineResolver.best(all, given, _ -> true);
        }
        if (best.isEmpty() && !builtIn) {
            best = binding.casts.reachable(all, given);
        }
        if (best.size() > 1) {
            throw CallResolver.unresolvedOperator(name.toString(), operands, true)
                    .at(name.position());
        }
        return best.isEmpty() ? null : best.getFirst().target();
    }

    /// No built-in operator is declared for such a type, so this one fits better.
    private static boolean namesUsersType(
            OverloadResolver.Candidate<Operator> candidate, List<SqlType> given) {
        return Lists.any(
                Lists.range(0, given.size()),
                i ->
                        given.get(i).withoutModifier().userType() != null
                                && given.get(i).withoutModifier().oid()
                                        == candidate.parameters().get(i).oid());
    }

    /// One hides those later in the path that have its operands.
    private List<OverloadResolver.Candidate<Operator>> candidates(QualifiedName name, int count) {
        List<OverloadResolver.Candidate<Operator>> found = new ArrayList<>();
        for (Operator operator : binding.names().operators(name)) {
            if (operator.operands().size() == count
                    && !Lists.any(
                            found, each -> each.target().operands().equals(operator.operands()))) {
                found.add(
                        new OverloadResolver.Candidate<>(
                                operator,
                                operator.function(binding.context.catalog()).inputTypes()));
            }
        }
        return found;
    }

    private static List<Integer> oids(List<SqlType> types) {
        return Lists.map(types, SqlType::oid);
    }

    private RexNode apply(Operator operator, List<RexNode> operands) {
        Routine function = operator.function(binding.context.catalog());
        List<SqlType> declared = function.inputTypes();
        PolymorphicTypes types = PolymorphicTypes.of(declared, Rex.types(operands));
        if (types == null) {
            throw CallResolver.unresolvedOperator(operator.name(), operands, false);
        }
        binding.noteLookup(binding.context.catalog().schema(operator.schema()));
        List<RexNode> arguments =
                Lists.generate(
                        operands.size(),
                        i ->
                                binding.coercions.require(
                                        operands.get(i),
                                        types.resolve(declared.get(i)),
                                        operator.name()));
        return binding.callFor(
                operator,
                new RoutineCall(
                        function,
                        arguments,
                        types.resolve(function.resultShape()),
                        binding.collations.ofInputs(operands)));
    }
}
