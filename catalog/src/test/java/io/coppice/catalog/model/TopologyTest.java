package io.coppice.catalog.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.transport.Address;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class TopologyTest {
    @Test
    void aNodeKeepsItsCopyUntilATopologyThatKnowsItSaysOtherwise() {
        assertThat(Topology.EMPTY.releases(Topology.EMPTY.catalog(), 1)).isFalse();

        Topology.Node node =
                new Topology.Node(
                        1,
                        new UUID(0, 1),
                        Topology.Role.COORDINATOR,
                        Address.loopback(1),
                        true,
                        Topology.State.ACTIVE,
                        0,
                        false);
        Topology.ReplicaGroup own = Topology.ReplicaGroup.foundedBy(0, List.of(1));
        Topology.ReplicaGroup foreign = Topology.ReplicaGroup.foundedBy(1, List.of(2));
        Topology known = new Topology(1, 1, List.of(node), own, List.of(foreign));
        assertThat(known.releases(own, 1)).isFalse();
        assertThat(known.releases(foreign, 1)).isTrue();
    }
}
