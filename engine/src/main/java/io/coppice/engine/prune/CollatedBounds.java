package io.coppice.engine.prune;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.ibm.icu.text.RuleBasedCollator;
import com.ibm.icu.text.UnicodeSet;
import io.coppice.engine.types.Bytes;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Bounds the collation keys of strings of which only the bounds in byte order are known.
///
/// All strings between `ab3…` and `ab5…` start with `ab3`, `ab4` or `ab5`, and a key starts with the
/// primary weights of its string's start, unless that ends in the middle of a contraction.
final class CollatedBounds implements Bounds {
    private static final int END_OF_PRIMARY_WEIGHTS = 1;

    /// Listing a collation's contractions takes milliseconds.
    private static final Map<RuleBasedCollator, BitSet> UNFINISHED = new ConcurrentHashMap<>();

    private final Bounds text;
    private final RuleBasedCollator collator;

    /// The characters that a contraction, such as the Czech "ch", may go on from.
    private final BitSet unfinished;

    CollatedBounds(Bounds text, RuleBasedCollator collator) {
        this.text = text;
        this.collator = collator;
        this.unfinished = UNFINISHED.computeIfAbsent(collator, CollatedBounds::unfinishedIn);
    }

    private static BitSet unfinishedIn(RuleBasedCollator collator) {
        BitSet unfinished = new BitSet();
        UnicodeSet contractions = new UnicodeSet();
        try {
            collator.getContractionsAndExpansions(contractions, null, false);
        } catch (Exception e) {
            throw new IllegalStateException("ICU cannot list its contractions", e);
        }
        for (String contraction : contractions) {
            contraction.chars().limit(contraction.length() - 1L).forEach(unfinished::set);
        }
        return unfinished;
    }

    @Override
    public @Nullable Summary over(ColumnFacts facts) {
        Summary values = text.over(facts);
        if (values == null
                || !(values.min() instanceof Bytes least && values.max() instanceof Bytes greatest)
                || collator.getNumericCollation()) {
            return values != null && values.allNull() ? values : null;
        }
        byte[] min = least.toArray();
        byte[] max = greatest.toArray();
        int last = lastAsciiPlace(min, max);
        while (last >= 0 && !unfinished.get(min[last], max[last] + 1).isEmpty()) {
            last--;
        }
        if (last < 0) {
            return null;
        }
        String shared = new String(min, 0, last, US_ASCII);
        List<byte[]> starts =
                IntStream.rangeClosed(min[last], max[last])
                        .mapToObj(next -> primaryWeights(shared + (char) next))
                        .toList();
        if (starts.stream().anyMatch(start -> start.length == 0)) {
            return null;
        }
        return new Summary(
                values.rows(),
                values.nulls(),
                Collections.min(starts.stream().map(Bytes::of).toList()),
                Collections.max(starts.stream().map(CollatedBounds::pastAllWith).toList()),
                false);
    }

    /// The last place up to which both are ASCII, and before which they agree; or -1.
    private static int lastAsciiPlace(byte[] min, byte[] max) {
        int place = 0;
        while (place < min.length && place < max.length && min[place] >= 0 && max[place] >= 0) {
            if (min[place] != max[place]) {
                return place;
            }
            place++;
        }
        return place - 1;
    }

    private byte[] primaryWeights(String start) {
        byte[] key = collator.getCollationKey(start).toByteArray();
        int length = 0;
        while (Byte.toUnsignedInt(key[length]) > END_OF_PRIMARY_WEIGHTS) {
            length++;
        }
        return Arrays.copyOf(key, length);
    }

    /// No weight of an ASCII character is all ones, so some byte can be raised.
    private static Bytes pastAllWith(byte[] start) {
        int length = start.length;
        while (start[length - 1] == (byte) 0xFF) {
            length--;
        }
        byte[] bound = Arrays.copyOf(start, length);
        bound[length - 1]++;
        return Bytes.of(bound);
    }
}
