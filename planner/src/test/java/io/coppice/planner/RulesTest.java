package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.planner.bind.Binder;
import io.coppice.planner.bind.Inlining;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.estimate.Estimator;
import io.coppice.planner.estimate.ParameterValues;
import io.coppice.planner.optimize.Optimizer;
import io.coppice.planner.rule.Phase;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptListener;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Each rule has a file of cases, `plans/rules/NAME.txt`, whose titles start with `Fires` or `Declines`.
class RulesTest {
    static Stream<String> rules() {
        return Stream.of(Phase.values())
                .flatMap(phase -> phase.rules().stream())
                .map(Object::toString);
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aRuleFiresWhereItShouldAndNowhereElse(String rule) throws IOException {
        List<PlanCase> cases = PlanCase.read(PlanCase.FOLDER.resolve("rules/" + rule + ".txt"));
        assertThat(cases).extracting(RulesTest::shouldFire).contains(true, false);
        for (PlanCase planCase : cases) {
            assertThat(rulesFiredBy(planCase).contains(rule))
                    .as(planCase.title())
                    .isEqualTo(shouldFire(planCase));
            planCase.check();
        }
    }

    private static boolean shouldFire(PlanCase planCase) {
        assertThat(planCase.title()).matches("(Fires|Declines) .*");
        return planCase.title().startsWith("Fires");
    }

    private static Set<String> rulesFiredBy(PlanCase planCase) {
        PlanningContext context = planCase.shop().context();
        Binder.Bound bound =
                Binder.bind(
                        ShopCatalog.parse(planCase.sql()).node(),
                        List.of(),
                        context,
                        Inlining.QUERIES);
        RelOptCluster cluster = bound.program().root().getCluster();
        Set<String> fired = new HashSet<>();
        cluster.getPlanner().addListener(new FiredRules(fired));
        Optimizer.optimize(
                bound.program(),
                bound.description().parameterTypes().size(),
                Estimator.install(cluster, context.statistics(), new ParameterValues(null)),
                true);
        return fired;
    }

    private record FiredRules(Set<String> names) implements RelOptListener {
        @Override
        public void ruleProductionSucceeded(RuleProductionEvent event) {
            names.add(event.getRuleCall().getRule().toString());
        }

        @Override
        public void relEquivalenceFound(RelEquivalenceEvent event) {}

        @Override
        public void ruleAttempted(RuleAttemptedEvent event) {}

        @Override
        public void relDiscarded(RelDiscardedEvent event) {}

        @Override
        public void relChosen(RelChosenEvent event) {}
    }
}
