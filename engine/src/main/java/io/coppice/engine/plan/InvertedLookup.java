package io.coppice.engine.plan;

import java.util.List;
import java.util.stream.Stream;

/// What a scan asks of inverted indexes. It reads only the rows that they cannot rule out, and its filter judges those.
///
/// @param searches one for each term of `condition`
/// @param condition over the scan's columns
public record InvertedLookup(List<Search> searches, Expr condition) {
    public Stream<Probe> probes() {
        return searches.stream().flatMap(Search::probes);
    }

    public sealed interface Search {
        Stream<Probe> probes();
    }

    /// `key operator argument`, where the argument reads no column.
    public record Probe(long indexId, String name, int key, String operator, Expr argument)
            implements Search {
        @Override
        public Stream<Probe> probes() {
            return Stream.of(this);
        }
    }

    /// @param all whether each part must hold, and not just one
    public record Junction(boolean all, List<Search> parts) implements Search {
        @Override
        public Stream<Probe> probes() {
            return parts.stream().flatMap(Search::probes);
        }
    }
}
