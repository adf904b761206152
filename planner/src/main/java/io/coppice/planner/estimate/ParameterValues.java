package io.coppice.planner.estimate;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Expr;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// What a plan may learn of the values that its statement runs with: parameters, and stable expressions such as `now()`.
/// It learns them only as answers to questions, and serves every execution whose values give the same answers.
public final class ParameterValues {
    /// Equal questions must have equal answers, so make it a record.
    public interface Question<A> {
        /// Holds the values that it is about.
        Expr subject();

        /// @param bound the subject with its values computed, as far as they are given
        A answer(Expr bound);
    }

    public record Fact(Question<?> question, Object answer) {
        public static Fact of(Question<?> question, Bindings values) {
            return new Fact(question, question.answer(values.bind(question.subject())));
        }
    }

    private record Holds(Expr subject) implements Question<Boolean> {
        @Override
        public Boolean answer(Expr bound) {
            return bound instanceof Expr.Constant(_, Boolean truth) && truth;
        }
    }

    private final @Nullable Bindings values;
    private final boolean wereLiterals;
    private final SequencedSet<Fact> facts = new LinkedHashSet<>();

    /// @param values has a parameter stand for itself where its value is not given. Null for a plan that must serve any execution
    public ParameterValues(@Nullable Bindings values) {
        this(values, false);
    }

    private ParameterValues(@Nullable Bindings values, boolean wereLiterals) {
        this.values = values;
        this.wereLiterals = wereLiterals;
    }

    /// For parameters that stand for literals, whose plan must know as much of them as it would have.
    public static ParameterValues ofLiterals(Bindings values) {
        return new ParameterValues(values, true);
    }

    boolean standsForLiteral(RexNode value) {
        return wereLiterals
                && RexTrees.contains(
                        value,
                        part -> RexTrees.callKind(part) instanceof CallKind.Leaf(Expr.Parameter _));
    }

    /// Whether a question may be about this value: it can be computed before the statement starts.
    public boolean mayAskAbout(RexNode value) {
        if (RexTrees.constant(value) != null) {
            return true;
        }
        int count = values == null ? 0 : values.parameters().size();
        Predicate<RexNode> comesLater =
                part ->
                        RexTrees.callsSession(part)
                                || RexTrees.isRoutineCall(part)
                                || RexTrees.callKind(part) instanceof CallKind.Leaf(Expr.Code _)
                                || (RexTrees.callKind(part)
                                                instanceof
                                                CallKind.Leaf(Expr.Parameter(int index, _))
                                        && index >= count);
        return values != null
                && RexTrees.isInvariant(value)
                && RexTrees.isExecutable(value)
                && !RexTrees.contains(value, comesLater);
    }

    public <A> A ask(Question<A> question) {
        if (values == null || !varies(question.subject())) {
            return question.answer(Bindings.NONE.bind(question.subject()));
        }
        A answer = question.answer(values.bind(question.subject()));
        facts.add(new Fact(question, answer));
        return answer;
    }

    /// Whether a condition that reads no column is known to be true.
    public boolean holds(RexNode condition) {
        return mayAskAbout(condition) && ask(new Holds(EngineExpressions.lower(condition)));
    }

    /// The answers that the plan rests on, in the order of asking.
    public List<Fact> facts() {
        return List.copyOf(facts);
    }

    /// Whether it can differ between executions.
    public static boolean varies(Expr subject) {
        return subject.contains(
                part ->
                        part instanceof Expr.Parameter
                                || (part instanceof Expr.Call && part.columns().isEmpty()));
    }

    /// For estimating a LIMIT. Statements share a plan only if their limits are of a like size, so this asks nothing.
    public RexNode withLiterals(RexNode count) {
        return standsForLiteral(count) && mayAskAbout(count) ? peekAt(count) : count;
    }

    /// For estimates only, which decide no answer.
    RexNode peekAt(RexNode value) {
        return values != null
                        && values.bind(EngineExpressions.lower(value))
                                instanceof Expr.Constant constant
                ? Rex.leaf(constant)
                : value;
    }
}
