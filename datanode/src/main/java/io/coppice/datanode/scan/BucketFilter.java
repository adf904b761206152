package io.coppice.datanode.scan;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.ProjectionRead;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Divides a scan's filter between a projection's groups and the rows under them. A bound on time that falls inside a
/// bucket takes only some of that bucket's rows, so those must be read. All other buckets are taken or left whole.
///
/// @param groups over the projection's keys
/// @param cutBuckets over the scan's columns, each true for the rows of a bucket that `groups` leaves to be read
record BucketFilter(Expr groups, List<Expr> cutBuckets) {
    /// Null if the projection cannot serve these values.
    static @Nullable BucketFilter of(ProjectionRead read, Bindings bindings) {
        List<Expr> terms = new ArrayList<>();
        List<Expr> cut = new ArrayList<>();
        for (ProjectionRead.Bound bound : read.bounds()) {
            if (!(bindings.bind(bound.value()) instanceof Expr.Constant(_, Long time))) {
                return null;
            }
            Comparison comparison = bound.comparison();
            boolean endsAfter =
                    comparison == Comparison.GREATER || comparison == Comparison.LESS_OR_EQUAL;
            if (!(bucketOf(time, bound, bindings) instanceof Expr.Constant bucket
                    && bucketOf(endsAfter ? time + 1 : time - 1, bound, bindings)
                            instanceof Expr.Constant across)) {
                return null;
            }
            if (bucket.equals(across)) {
                comparison = comparison.holds(1) ? Comparison.GREATER : Comparison.LESS;
                cut.add(new Expr.Compare(Comparison.EQUAL, bound.bucket(), bucket));
            }
            terms.add(
                    new Expr.Compare(
                            comparison, new Expr.Column(bound.key(), bucket.type()), bucket));
        }
        terms.add(read.filter());
        return new BucketFilter(bindings.bind(Expr.allOf(terms)), cut);
    }

    private static Expr bucketOf(long time, ProjectionRead.Bound bound, Bindings bindings) {
        Expr constant = new Expr.Constant(bound.time().type(), time);
        return bindings.bind(
                bound.bucket().mapChildren(part -> part.equals(bound.time()) ? constant : part));
    }
}
