package io.coppice.engine.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.TypeNames;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Whatever a function or a cast is given, it answers or raises an error in SQL's terms.
class AwkwardArgumentsTest {
    private static final int CALLS = Integer.getInteger("calls", 150);
    private static final int ROWS_READ = 20;
    private static final List<String> TEXTS =
            List.of(
                    "",
                    " ",
                    "0",
                    "1",
                    "-1",
                    "2",
                    "7",
                    "0.5",
                    "-0.000001",
                    "32767",
                    "-32768",
                    "2147483647",
                    "-2147483648",
                    "9223372036854775807",
                    "-9223372036854775808",
                    "1e38",
                    "1e-300",
                    "-1.7e308",
                    "NaN",
                    "infinity",
                    "-infinity",
                    "t",
                    "é😀",
                    "a b",
                    "\\",
                    "%",
                    "%1$",
                    "(",
                    "[",
                    "a*?",
                    "a:1A,16383 'b''c':2 ab",
                    "!a:*B <2> (b | 'c d') & a",
                    "english",
                    "MaxFragments=2, MinWords=1",
                    "<a href='x'>up-to-date a@b.cd/e &amp; -1.5e3",
                    "(a|b)\\1",
                    "g",
                    "hex",
                    "base64",
                    "escape",
                    "UTF8",
                    "NFC",
                    "\\xff00",
                    "day",
                    "week",
                    "epoch",
                    "millennium",
                    "UTC",
                    "America/New_York",
                    "YYYY-MM-DD HH24:MI",
                    "FM9,999.99S",
                    "J Q RM DDD US",
                    "2024-02-29",
                    "4714-11-24 BC",
                    "294276-12-31 23:59:59",
                    "5874897-12-31",
                    "24:00",
                    "23:59:59.999999-15",
                    "1 mon -1 day",
                    "178000000 years",
                    "-2147483648 days",
                    "2562047788 hours",
                    "null",
                    "\"a\"",
                    "[]",
                    "[1, [2], null]",
                    "{\"a\": {\"b\": [1e400]}}",
                    "$",
                    "$.a.b[last]",
                    "strict $[*] ? (@ > 1)",
                    "{}",
                    "empty",
                    "(,)",
                    "[1,\"7\"]",
                    "(-infinity,2024-02-29]",
                    "{[1,2), empty, (7,)}",
                    "{(,2024-02-29), [2025-01-01,infinity]}",
                    "($1,000.005)",
                    "0a:1b:2c:3d:4e:5f",
                    "{NULL}",
                    "{1,2}",
                    "{a,-1}",
                    "{{1,2},{3,NULL}}",
                    "[2147483645:2147483646]={1,2}",
                    "[-2147483648:-2147483648]={0}",
                    "ffffffff-ffff-7fff-bfff-ffffffffffff");
    private static final List<SqlType> ELEMENTS =
            List.of(SqlType.INT4, SqlType.TEXT, SqlType.NUMERIC);

    private final Map<SqlType, List<Object>> values = new HashMap<>();
    private final Random random = new Random(Long.getLong("seed", 1));

    @Test
    void noFunctionRaisesAnInternalError() {
        assertNoFault(
                Functions.all().stream()
                        .filter(AwkwardArgumentsTest::canBeWritten)
                        .map(
                                function ->
                                        firstFault(
                                                () -> {
                                                    SqlType element = pick(ELEMENTS);
                                                    return call(
                                                            function,
                                                            function.argumentTypes().stream()
                                                                    .map(
                                                                            type ->
                                                                                    concrete(
                                                                                            type,
                                                                                            element))
                                                                    .toList(),
                                                            concrete(
                                                                    function.resultType(),
                                                                    element));
                                                })));
    }

    @Test
    void noCastRaisesAnInternalError() {
        List<SqlType> types =
                TypeNames.builtIn().stream()
                        .filter(type -> type.element() == null && type.kind() != TypeKind.RECORD)
                        .toList();
        assertNoFault(
                types.stream()
                        .flatMap(
                                from ->
                                        types.stream()
                                                .filter(to -> !to.equals(from))
                                                .flatMap(
                                                        to ->
                                                                Functions.explicitCast(from, to)
                                                                        .filter(
                                                                                cast ->
                                                                                        !cast
                                                                                                .coordinatorOnly())
                                                                        .stream()
                                                                        .map(
                                                                                cast ->
                                                                                        firstFault(
                                                                                                () ->
                                                                                                        call(
                                                                                                                cast,
                                                                                                                List
                                                                                                                        .of(
                                                                                                                                from),
                                                                                                                to))))));
    }

    /// Any one of the damaged texts may still be a value.
    @Test
    void noDamagedLiteralRaisesAnInternalError() {
        for (SqlType type : TypeNames.builtIn()) {
            for (String text :
                    TEXTS.stream().filter(text -> read(type, text).isPresent()).toList()) {
                for (int i = 0; i < CALLS / 10; i++) {
                    String damaged =
                            text.substring(0, random.nextInt(text.length() + 1))
                                    + pick(TEXTS)
                                    + text.substring(random.nextInt(text.length() + 1));
                    org.assertj.core.api.Assertions.assertThatCode(() -> read(type, damaged))
                            .as("%s from %s", type, damaged)
                            .doesNotThrowAnyException();
                }
            }
        }
    }

    @Test
    void nestingPastTheLimitIsRefused() {
        for (SqlType type : List.of(SqlType.JSON, SqlType.JSONB, SqlType.arrayOf(SqlType.TEXT))) {
            for (String opening : List.of("[", "{", "{\"a\":")) {
                assertThat(read(type, opening.repeat(1_000_000))).isEmpty();
            }
        }
    }

    private static void assertNoFault(Stream<Optional<String>> faults) {
        assertThat(faults.flatMap(Optional::stream).collect(Collectors.joining("\n"))).isEmpty();
    }

    private static Optional<String> firstFault(Supplier<Optional<String>> call) {
        return Stream.generate(call).limit(CALLS).flatMap(Optional::stream).findFirst();
    }

    /// The binder alone calls the others, with arguments that fit each other.
    private static boolean canBeWritten(FunctionDefinition function) {
        return !function.coordinatorOnly()
                && !function.internal()
                && !function.signature()
                        .matches(
                                ".*(record|anyenum).*|(array_(of|stack|slice)|named_row|.*_cast)\\(.*");
    }

    private static SqlType concrete(SqlType type, SqlType element) {
        return !type.polymorphic()
                ? type
                : type.element() == null ? element : SqlType.arrayOf(element);
    }

    private Optional<String> call(
            FunctionDefinition function, List<SqlType> types, SqlType result) {
        if (types.stream().anyMatch(type -> valuesOf(type).isEmpty())) {
            return Optional.empty();
        }
        Object[] arguments =
                types.stream()
                        .map(type -> random.nextInt(20) == 0 ? null : pick(valuesOf(type)))
                        .toArray();
        try {
            Object answer =
                    function.invoke(new CallSite(types, result, Environment.DETACHED), arguments);
            if (answer instanceof Iterator<?> rows) {
                for (int i = 0; i < ROWS_READ && rows.hasNext(); i++) {
                    rows.next();
                }
            } else if (answer != null && result.kind() != TypeKind.RECORD) {
                result.toText(answer, TextContext.UTC);
            }
            return Optional.empty();
        } catch (RuntimeException failure) {
            SqlError error = SqlError.from(failure);
            return error.state() == SqlState.INTERNAL_ERROR
                            || error.state() == SqlState.OUT_OF_MEMORY
                    ? Optional.of(
                            function.signature()
                                    + " of "
                                    + Arrays.toString(arguments)
                                    + ": "
                                    + error.getMessage())
                    : Optional.empty();
        }
    }

    private List<Object> valuesOf(SqlType type) {
        return values.computeIfAbsent(
                type, _ -> TEXTS.stream().flatMap(text -> read(type, text).stream()).toList());
    }

    private static Optional<Object> read(SqlType type, String text) {
        try {
            return Optional.of(type.parse(text, Environment.DETACHED.textContext()));
        } catch (SqlError error) {
            assertThat(error.state())
                    .as("%s from %s", type, text)
                    .isNotEqualTo(SqlState.INTERNAL_ERROR);
            return Optional.empty();
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
