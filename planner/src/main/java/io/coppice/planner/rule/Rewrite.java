package io.coppice.planner.rule;

import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.tools.RelBuilderFactory;
import org.jspecify.annotations.Nullable;

/// A rule, as a function from a node to its replacement. It has no state, and its class names it.
///
/// The node's inputs may be Hep's vertices, so call `stripped()` on one before asking for its class.
abstract class Rewrite<R extends RelNode> extends RelRule<Rewrite.Pattern> {
    /// What Calcite needs to know of a rule.
    record Pattern(
            OperandTransform operandSupplier,
            @Nullable String description,
            RelBuilderFactory relBuilderFactory)
            implements RelRule.Config {
        @Override
        public RelOptRule toRule() {
            throw new UnsupportedOperationException("A rewrite makes its own pattern");
        }

        @Override
        public Pattern withRelBuilderFactory(RelBuilderFactory factory) {
            return new Pattern(operandSupplier, description, factory);
        }

        @Override
        public Pattern withDescription(@Nullable String text) {
            return new Pattern(operandSupplier, text, relBuilderFactory);
        }

        @Override
        public Pattern withOperandSupplier(OperandTransform operand) {
            return new Pattern(operand, description, relBuilderFactory);
        }
    }

    private final Class<R> type;

    /// Matches the nodes of a class.
    Rewrite(Class<R> type) {
        this(type, top -> top.operand(type).anyInputs());
    }

    /// Matches the nodes of a class whose input is of another.
    Rewrite(Class<R> type, Class<? extends RelNode> input) {
        this(type, top -> top.operand(type).oneInput(below -> below.operand(input).anyInputs()));
    }

    private Rewrite(Class<R> type, OperandTransform operand) {
        super(new Pattern(operand, null, RelFactories.LOGICAL_BUILDER));
        this.type = type;
    }

    /// An equivalent of the node, or null to leave it. Rules run until none fires, so each must decline its own output.
    abstract @Nullable RelNode apply(R node);

    /// Whether it would replace a node that matches its pattern.
    final boolean changes(RelNode node) {
        return apply(type.cast(node)) != null;
    }

    @Override
    public final void onMatch(RelOptRuleCall call) {
        RelNode replacement = apply(type.cast(call.rel(0)));
        if (replacement != null) {
            call.transformTo(replacement);
        }
    }
}
