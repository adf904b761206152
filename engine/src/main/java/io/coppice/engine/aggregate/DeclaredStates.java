package io.coppice.engine.aggregate;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.FunctionLoop;
import io.coppice.engine.function.Accumulator;
import io.coppice.engine.function.AggregateDefinition;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.Functions;
import io.coppice.engine.hash.ValueHash;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A declared aggregate: one [Accumulator] for each group.
final class DeclaredStates implements GroupedStates {

    private final AggregateDefinition definition;
    private final AggregateCall call;
    private final PlanNode.Aggregate.Stage stage;
    private final CallSite site;
    private final List<Accumulator> accumulators = new ArrayList<>();
    private final VectorBuffer buffer = new VectorBuffer();
    private long retainedBytes;

    DeclaredStates(
            AggregateCall call,
            PlanNode.Aggregate.Stage stage,
            List<SqlType> inputTypes,
            Environment environment) {
        this.call = call;
        this.stage = stage;
        definition = Functions.aggregateBySignature(call.signature());
        site =
                new CallSite(
                        call.arguments().stream().map(inputTypes::get).toList(),
                        call.type(),
                        environment);
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        createUpTo(groupCount);
        Batch arguments = input.select(call.arguments());
        if (groupCount > 0
                && stage != PlanNode.Aggregate.Stage.FINAL
                && accumulators.getFirst() instanceof Accumulator.OfLongs
                && !Lists.any(
                        List.of(arguments.columns()), column -> !(column instanceof LongVector))) {
            addLongs(arguments, groups);
            return;
        }
        if (groupCount > 0
                && stage != PlanNode.Aggregate.Stage.FINAL
                && accumulators.getFirst() instanceof Accumulator.OfHashes
                && arguments.column(0) instanceof StringVector strings) {
            addHashes(strings, input.size(), groups);
            return;
        }
        @Nullable Object[] values = new Object[arguments.columns().length];
        for (int row = 0; row < input.size(); row++) {
            Accumulator accumulator = accumulators.get(groups[row]);
            boolean anyNull = false;
            for (int i = 0; i < values.length; i++) {
                values[i] = arguments.column(i).get(row);
                anyNull |= values[i] == null;
            }
            retainedBytes -= accumulator.retainedBytes();
            if (stage == PlanNode.Aggregate.Stage.FINAL) {
                Optional.ofNullable(values[0])
                        .ifPresent(((Accumulator.Mergeable) accumulator)::merge);
            } else if (!definition.strict() || !anyNull) {
                accumulator.add(values);
            }
            retainedBytes += accumulator.retainedBytes();
        }
    }

    @Override
    public Vector results(int groupCount) {
        createUpTo(groupCount);
        VectorBuilder results = VectorBuilder.of(call.type());
        for (Accumulator accumulator : accumulators) {
            FunctionLoop.append(
                    results,
                    stage == PlanNode.Aggregate.Stage.PARTIAL
                            ? ((Accumulator.Mergeable) accumulator).state()
                            : accumulator.result());
        }
        return results.build();
    }

    @Override
    public long retainedBytes() {
        return retainedBytes;
    }

    private void addLongs(Batch arguments, int[] groups) {
        LongVector[] longs =
                Arrays.copyOf(arguments.columns(), arguments.columns().length, LongVector[].class);
        boolean[] nulls = null;
        for (LongVector argument : longs) {
            nulls = buffer.eitherNull(nulls, argument.nulls(), arguments.size());
        }
        for (int row = 0; row < arguments.size(); row++) {
            if (nulls == null || !nulls[row]) {
                ((Accumulator.OfLongs) accumulators.get(groups[row])).add(longs, row);
            }
        }
    }

    private void addHashes(StringVector strings, int count, int[] groups) {
        long[] hashes = buffer.longs(count);
        ValueHash.of(strings, count, hashes);

        // Few groups are weighed once for the batch.
        boolean few = accumulators.size() <= count / 8;
        for (int row = 0; row < count; row++) {
            if (!strings.isNull(row)) {
                Accumulator.OfHashes accumulator =
                        (Accumulator.OfHashes) accumulators.get(groups[row]);
                retainedBytes -= few ? 0 : accumulator.retainedBytes();
                accumulator.addHash(hashes[row]);
                retainedBytes += few ? 0 : accumulator.retainedBytes();
            }
        }
        if (few) {
            retainedBytes = accumulators.stream().mapToLong(Accumulator::retainedBytes).sum();
        }
    }

    private void createUpTo(int groupCount) {
        while (accumulators.size() < groupCount) {
            accumulators.add(definition.create(site));
            retainedBytes += accumulators.getLast().retainedBytes();
        }
    }
}
