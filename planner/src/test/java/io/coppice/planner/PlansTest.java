package io.coppice.planner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Whole plans, for the passes and for placement. [RulesTest] has those of the rules.
class PlansTest {
    static List<PlanCase> cases() throws IOException {
        List<PlanCase> cases = new ArrayList<>();
        try (Stream<Path> files = Files.list(PlanCase.FOLDER)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                cases.addAll(PlanCase.read(file));
            }
        }
        return cases;
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aStatementGetsItsPlan(PlanCase planCase) {
        planCase.check();
    }
}
