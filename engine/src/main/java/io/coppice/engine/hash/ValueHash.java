package io.coppice.engine.hash;

import io.coppice.engine.types.Hashes;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.ObjectVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;

/// [SqlType#hash] for a whole vector, with one loop for each way of holding values.
public final class ValueHash {

    private ValueHash() {}

    /// Hashes the first `count` rows into `hashes`. A null hashes to zero.
    public static void of(Vector vector, int count, long[] hashes) {
        SqlType type = vector.type();
        switch (vector) {
            case LongVector floats when type.representation() == Representation.FLOAT -> {
                for (int row = 0; row < count; row++) {
                    hashes[row] = Hashes.ofDouble(Double.longBitsToDouble(floats.values()[row]));
                }
            }
            case LongVector longs -> {
                long[] values = longs.values();
                int scale = longs.scale();
                for (int row = 0; row < count; row++) {
                    hashes[row] =
                            scale == 0
                                    ? Hashes.ofLong(values[row])
                                    : Hashes.ofDecimal(values[row], scale);
                }
            }
            case BytesVector plain when type.kind() != TypeKind.BPCHAR -> {
                for (int row = 0; row < count; row++) {
                    hashes[row] =
                            Hashes.ofBytes(plain.data(), plain.starts()[row], plain.ends()[row]);
                }
            }
            case DictionaryVector(_, Dictionary dictionary, int[] codes, _)
                    when dictionary.series() != null && type.kind() != TypeKind.BPCHAR ->
                    pick(dictionary.series().hashesOf(dictionary), codes, count, hashes);
            case DictionaryVector coded when coded.dictionary().size() <= count / 2 -> {
                long[] ofCode = new long[coded.dictionary().size()];
                of(coded.dictionary().entries().withType(type), ofCode.length, ofCode);
                pick(ofCode, coded.codes(), count, hashes);
            }
            case DictionaryVector(_, Dictionary dictionary, int[] codes, _)
                    when type.kind() != TypeKind.BPCHAR -> {
                BytesVector entries = dictionary.entries();
                for (int row = 0; row < count; row++) {
                    hashes[row] =
                            Hashes.ofBytes(
                                    entries.data(),
                                    entries.starts()[codes[row]],
                                    entries.ends()[codes[row]]);
                }
            }
            case StringVector padded -> {
                for (int row = 0; row < count; row++) {
                    if (!padded.isNull(row)) {
                        hashes[row] = Hashes.ofBytes(padded.bytes(row).withoutTrailingSpaces());
                    }
                }
            }
            case ObjectVector objects -> {
                for (int row = 0; row < count; row++) {
                    if (!objects.isNull(row)) {
                        hashes[row] = type.hash(objects.value(row));
                    }
                }
            }
        }
        boolean[] nulls = vector.nulls();
        for (int row = 0; nulls != null && row < count; row++) {
            hashes[row] = nulls[row] ? 0 : hashes[row];
        }
    }

    private static void pick(long[] ofCode, int[] codes, int count, long[] hashes) {
        for (int row = 0; row < count; row++) {
            hashes[row] = ofCode[codes[row]];
        }
    }
}
