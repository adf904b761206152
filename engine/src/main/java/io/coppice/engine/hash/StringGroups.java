package io.coppice.engine.hash;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.CodeMemo;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.VectorBuffer;

/// Numbers the strings of one key column for one thread, and hashes each code of a dictionary only once.
final class StringGroups implements StringNumbering {
    private final StringIndex index;
    private final CodeMemo memo = new CodeMemo();
    private final VectorBuffer chosen = new VectorBuffer();
    private final VectorBuffer decoded = new VectorBuffer();
    private int[] trimmedEnds = {};
    private boolean adding;

    StringGroups(StringIndex index) {
        this.index = index;
    }

    @Override
    public void number(StringVector strings, int count, boolean add, int[] numbers) {
        if (add != adding) {
            memo.forget();
            adding = add;
        }
        if (!(strings instanceof DictionaryVector coded && memo.covers(coded, count))) {
            hash(strings, count, numbers);
            return;
        }
        // The memo takes no negative numbers.
        memo.find(
                coded,
                count,
                numbers,
                (rows, asked) -> {
                    hash((StringVector) chosen.gather(coded, rows, asked), asked, numbers);
                    return shifted(numbers, asked, -StringIndex.ABSENT);
                });
        shifted(numbers, count, StringIndex.ABSENT);
    }

    @Override
    public BytesVector values(SqlType type) {
        return index.values(type);
    }

    @Override
    public int size() {
        return index.size();
    }

    @Override
    public long retainedBytes() {
        return index.retainedBytes() + memo.retainedBytes();
    }

    private static int[] shifted(int[] numbers, int count, int by) {
        for (int i = 0; i < count; i++) {
            numbers[i] += by;
        }
        return numbers;
    }

    private void hash(StringVector strings, int count, int[] numbers) {

        BytesVector plain = decoded.plain(strings, count);
        boolean padded = strings.type().kind() == TypeKind.BPCHAR;
        if (padded) {
            trimmedEnds = Rows.room(trimmedEnds, count);
            for (int row = 0; row < count; row++) {
                trimmedEnds[row] = plain.bytes(row).withoutTrailingSpaces().end();
            }
            plain =
                    new BytesVector(
                            SqlType.TEXT, plain.data(), plain.starts(), trimmedEnds, plain.nulls());
        }
        long[] hashes = decoded.longs(count);
        ValueHash.of(padded ? plain : strings, count, hashes);
        index.number(plain, count, adding, numbers, hashes);
    }
}
