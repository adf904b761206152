package io.coppice.coordinator.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cluster.task.RunTasks;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.plan.Site;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import io.coppice.transport.exchange.Schedule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RemotePlansTest {
    private final List<String> received = new ArrayList<>();
    private final Set<UUID> kept = new HashSet<>();

    private synchronized RunTasks.Finished answer(RunTasks request) {
        boolean bare = request.schedule().fragments().isEmpty();
        received.add(bare ? "id" : request.plan() == null ? "plan" : "plan to keep");
        if (bare && !kept.contains(request.plan())) {
            return RunTasks.Finished.refusing(RunTasks.Refusal.UNKNOWN_PLAN);
        }
        kept.add(request.plan());
        return new RunTasks.Finished(
                List.of(new QueryProfile.TaskProfile(0, 1, List.of(), 0, 0)), null, null);
    }

    private static List<Fragment> plan() {
        PlanNode nothing = new PlanNode.ValueRows(List.of(), List.of());
        return List.of(new Fragment(0, nothing, new Site.Coordinator(), new Routing.Gather()));
    }

    @Test
    void aPlanTravelsUntilTheNodeHasKeptItAndAgainWhenTheNodeHasLostIt() throws IOException {
        try (Transport here = Transport.listen(Address.loopback(0), Transport.Mode.TCP);
                Transport node = Transport.listen(Address.loopback(0), Transport.Mode.TCP)) {
            node.handle(RunTasks.class, this::answer);
            RemotePlans remote = new RemotePlans(here);
            List<Fragment> prepared = plan();
            for (List<Fragment> plan :
                    List.of(prepared, prepared, prepared, plan(), prepared, prepared)) {
                if (received.size() == 4) {
                    kept.clear();
                }
                Schedule run =
                        new Schedule(
                                UUID.randomUUID(),
                                here.address(),
                                plan,
                                List.of(),
                                List.of(),
                                Environment.DETACHED,
                                false);
                assertThat(
                                remote.start(
                                                node.address(),
                                                new RunTasks(
                                                        run, null, null, List.of(), false, null),
                                                Runnable::run)
                                        .join()
                                        .profiles())
                        .hasSize(1);
            }
        }
        assertThat(received)
                .containsExactly("plan", "plan to keep", "id", "plan", "id", "plan to keep", "id");
    }
}
