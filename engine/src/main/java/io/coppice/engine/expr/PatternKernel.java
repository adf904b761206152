package io.coppice.engine.expr;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.coppice.engine.like.LikePattern;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.regex.Regex;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// `LIKE` and `~` with a constant pattern. One search through the bytes of all rows finds those that have the pattern's
/// longest literal, and only they are matched.
final class PatternKernel implements Kernel {
    private static final int MIN_ROWS = 64;

    /// A shorter literal is found too often.
    private static final int MIN_LITERAL_BYTES = 3;

    /// The search also reads what lies between the rows.
    private static final int MAX_SPAN_PER_BYTE = 3;

    /// @param literal with a character for each byte
    private record Matcher(String literal, Predicate<Bytes> test) {}

    private final Supplier<Matcher> compile;
    private final long ofMismatch;
    private @Nullable Matcher matcher;

    private PatternKernel(Supplier<Matcher> compile, boolean negated) {
        this.compile = compile;
        ofMismatch = negated ? 1 : 0;
    }

    static @Nullable Kernel of(Expr.Call call) {
        if (call.arguments().size() != 2
                || !(call.arguments().getLast() instanceof Expr.Constant(_, Bytes pattern))) {
            return null;
        }
        return switch (call.signature()) {
            case "~~(text,text)", "~~(bpchar,text)" ->
                    new PatternKernel(() -> like(pattern), false);
            case "!~~(text,text)", "!~~(bpchar,text)" ->
                    new PatternKernel(() -> like(pattern), true);
            case "~(text,text)", "~(bpchar,text)" -> new PatternKernel(() -> regex(pattern), false);
            case "!~(text,text)", "!~(bpchar,text)" ->
                    new PatternKernel(() -> regex(pattern), true);
            default -> null;
        };
    }

    /// A prefix turns rows away sooner than any search.
    private static Matcher like(Bytes source) {
        LikePattern pattern = new LikePattern(source);
        return new Matcher(
                asCharacters(
                        pattern.prefix().length() > 0 ? Bytes.EMPTY : pattern.longestLiteral()),
                text -> pattern.matches(text.array(), text.start(), text.end()));
    }

    private static Matcher regex(Bytes source) {
        Regex regex = new Regex(source.toString(), "");
        return new Matcher(
                asCharacters(Bytes.of(regex.requiredText())),
                text -> regex.isFoundIn(text.toString()));
    }

    @Override
    public @Nullable Vector apply(
            Vector[] inputs, boolean @Nullable [] nulls, int count, VectorBuffer buffer) {
        // Only a row that is not null may show that the pattern is malformed.
        if (count < MIN_ROWS || (matcher == null && inputs[0].isNull(0))) {
            return null;
        }
        matcher = matcher != null ? matcher : compile.get();
        BytesVector rows = (BytesVector) inputs[0];
        if (matcher.literal().length() < MIN_LITERAL_BYTES || !lieClose(rows, count)) {
            return null;
        }
        long[] out = buffer.longs(count);
        Arrays.fill(out, 0, count, ofMismatch);
        int[] ends = rows.ends();
        int first = rows.starts()[0];
        String all = asCharacters(new Bytes(rows.data(), first, ends[count - 1]));
        int row = 0;
        for (int from = 0, at;
                (at = all.indexOf(matcher.literal(), from)) >= 0;
                from = ends[row] - first) {
            while (ends[row] <= first + at) {
                row++;
            }
            out[row] =
                    !rows.isNull(row) && matcher.test().test(rows.bytes(row))
                            ? 1 - ofMismatch
                            : ofMismatch;
        }
        return new LongVector(SqlType.BOOL, out, nulls);
    }

    private static boolean lieClose(BytesVector rows, int count) {
        int[] starts = rows.starts();
        int[] ends = rows.ends();
        int gaps = 0;
        long bytes = (long) ends[0] - starts[0];
        for (int row = 1; row < count; row++) {
            gaps |= starts[row] - ends[row - 1];
            bytes += ends[row] - starts[row];
        }
        return gaps >= 0 && ends[count - 1] - starts[0] <= bytes * MAX_SPAN_PER_BYTE;
    }

    /// The JVM searches such a string with vector instructions.
    private static String asCharacters(Bytes bytes) {
        return new String(bytes.array(), bytes.start(), bytes.length(), ISO_8859_1);
    }
}
