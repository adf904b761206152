package io.coppice.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Times;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TimeStepKernelTest {
    /// Among them: clocks that change by half an hour, a minute past midnight, and by a whole day.
    private static final List<String> ZONES =
            List.of(
                    "UTC",
                    "Europe/Berlin",
                    "Australia/Lord_Howe",
                    "America/St_Johns",
                    "Pacific/Apia",
                    "America/Sao_Paulo");

    private static final List<String> UNITS =
            List.of("minute", "hour", "day", "week", "month", "year");

    @Property(tries = 300, seed = "1")
    void givesWhatTheFunctionGivesAroundAChangeOfClocks(@ForAll long seed) {
        Random random = new Random(seed);
        ZoneId zone = ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
        Instant from =
                Instant.parse("2009-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(1200)));
        ZoneOffsetTransition change = zone.getRules().nextTransition(from);
        long first = Times.timestamp(change == null ? from : change.getInstant());
        long stride = List.of(1L, 7L, 97L).get(random.nextInt(3)) * Times.MICROS_PER_SECOND;
        int count = 2000;
        long[] times =
                LongStream.range(0, count).map(row -> first + (row - count / 2) * stride).toArray();
        boolean[] nulls = new boolean[count];
        nulls[random.nextInt(count)] = true;
        times[count - 1] = random.nextInt(9) == 0 ? Times.TIMESTAMP_INFINITY : times[count - 1];
        SqlType type = random.nextInt(4) == 0 ? SqlType.TIMESTAMP : SqlType.TIMESTAMPTZ;
        Expr.Call call = call(random, type);
        Environment environment = new Environment(zone.getId(), 0, 0, "", "", Map.of(), null);
        CallSite site = CallEvaluator.siteOf(call, environment);
        assertThat(TimeStepKernel.of(call, site)).as(call.signature()).isNotNull();

        Vector results =
                Evaluators.compile(call, new Bindings(environment, List.of()))
                        .evaluate(new Batch(count, new LongVector(type, times, nulls)));

        for (int row = 0; row < count; row++) {
            Object[] arguments =
                    call.arguments().getFirst() instanceof Expr.Constant unit
                            ? new Object[] {unit.value(), times[row]}
                            : new Object[] {times[row]};
            assertThat(results.get(row))
                    .as("%s in %s", call, zone)
                    .isEqualTo(
                            nulls[row]
                                    ? null
                                    : Functions.bySignature(call.signature())
                                            .invoke(site, arguments));
        }
    }

    private static Expr.Call call(Random random, SqlType type) {
        Expr time = new Expr.Column(0, type);
        List<Expr> arguments =
                List.of(
                        new Expr.Constant(
                                SqlType.TEXT, Bytes.of(UNITS.get(random.nextInt(UNITS.size())))),
                        time);
        String parameters =
                type.equals(SqlType.TIMESTAMP) ? "(text,timestamp)" : "(text,timestamptz)";
        return switch (random.nextInt(type.equals(SqlType.TIMESTAMP) ? 3 : 4)) {
            case 0 -> new Expr.Call("date_trunc" + parameters, arguments, type);
            case 1 -> new Expr.Call("extract" + parameters, arguments, SqlType.NUMERIC);
            case 2 -> new Expr.Call("date_part" + parameters, arguments, SqlType.FLOAT8);
            default -> new Expr.Call("cast(timestamptz->date)", List.of(time), SqlType.DATE);
        };
    }
}
