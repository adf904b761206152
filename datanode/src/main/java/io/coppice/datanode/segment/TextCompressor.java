package io.coppice.datanode.segment;

import io.coppice.engine.types.ByteWords;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.vector.BytesVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Learns a [SymbolTable] from a sample of strings, and codes strings with it.
final class TextCompressor {
    private static final int SAMPLE_BYTES = 1 << 15;
    private static final int MIN_SAMPLE_BYTES = 1 << 12;

    /// A table that serves only one short chunk is learned from one byte in this many.
    private static final int SHORT_CHUNK_SHARE = 16;

    private static final int ROUNDS = 5;
    private static final int LONG_SLOTS = 1 << 12;

    /// While learning, an escaped byte `b` counts as the code `256 + b`.
    private static final int LEARNING_CODES = 512;

    private record Symbol(long word, int length) {
        Symbol followedBy(Symbol next) {
            int total = Math.min(length + next.length, Long.BYTES);
            return new Symbol((word | next.word << (length * Byte.SIZE)) & mask(total), total);
        }
    }

    private final SymbolTable table;

    /// The one symbol of three bytes or more that each hash of three bytes leads to.
    private final byte[] longCodes = escapes(LONG_SLOTS);

    private final byte[] pairCodes = escapes(1 << 16);
    private final byte[] singleCodes = escapes(1 << 8);

    /// Takes the first of `candidates` that find room.
    private TextCompressor(List<Symbol> candidates) {
        long[] words = new long[SymbolTable.ESCAPE];
        byte[] lengths = new byte[SymbolTable.ESCAPE];
        int count = 0;
        for (int i = 0; i < candidates.size() && count < SymbolTable.ESCAPE; i++) {
            Symbol symbol = candidates.get(i);
            byte[] codes =
                    symbol.length > 2 ? longCodes : symbol.length == 2 ? pairCodes : singleCodes;
            int slot = symbol.length > 2 ? longSlot(symbol.word) : (int) symbol.word;
            if ((codes[slot] & 0xFF) == SymbolTable.ESCAPE) {
                codes[slot] = (byte) count;
                words[count] = symbol.word;
                lengths[count++] = (byte) symbol.length;
            }
        }
        table = new SymbolTable(Arrays.copyOf(words, count), Arrays.copyOf(lengths, count));
    }

    /// Each round codes the sample, and keeps the symbols and adjacent pairs that covered the most.
    static TextCompressor learn(BytesVector strings, int count, long totalBytes) {
        int sampleBytes =
                count < Segment.CHUNK_ROWS
                        ? Math.clamp(totalBytes / SHORT_CHUNK_SHARE, MIN_SAMPLE_BYTES, SAMPLE_BYTES)
                        : SAMPLE_BYTES;
        int step = (int) Math.min(count, totalBytes / sampleBytes + 1);
        List<Bytes> sample = new ArrayList<>();
        for (int row = 0; row < count; row += step) {
            Bytes value = strings.bytes(row);
            sample.add(
                    new Bytes(
                            value.array(),
                            value.start(),
                            value.start() + Math.min(value.length(), SAMPLE_BYTES)));
        }
        TextCompressor compressor = new TextCompressor(List.of());
        for (int round = 0; round < ROUNDS; round++) {
            compressor = new TextCompressor(compressor.bestSymbols(sample, round < ROUNDS - 1));
        }
        return compressor;
    }

    SymbolTable table() {
        return table;
    }

    /// Codes `value` into `out`, which has room for two bytes a byte.
    ///
    /// @return the position after the last code
    int compress(Bytes value, byte[] out, int position) {
        int end = position;
        int next = value.start();
        while (next < value.end()) {
            int code = match(value.array(), next, value.end() - next);
            out[end++] = (byte) code;
            if (code == SymbolTable.ESCAPE) {
                out[end++] = value.array()[next++];
            } else {
                next += table.lengths()[code];
            }
        }
        return end;
    }

    private int match(byte[] text, int position, int remaining) {
        long word =
                position + Long.BYTES <= text.length
                        ? ByteWords.at(text, position)
                        : ByteWords.at(
                                Arrays.copyOfRange(text, position, position + Long.BYTES), 0);
        int code = longCodes[longSlot(word)] & 0xFF;
        if (code != SymbolTable.ESCAPE) {
            int length = table.lengths()[code];
            if (length <= remaining && (word & mask(length)) == table.symbols()[code]) {
                return code;
            }
        }
        code = pairCodes[(int) word & 0xFFFF] & 0xFF;
        return code != SymbolTable.ESCAPE && remaining >= 2
                ? code
                : singleCodes[(int) word & 0xFF] & 0xFF;
    }

    private List<Symbol> bestSymbols(List<Bytes> sample, boolean joinPairs) {
        int[] uses = new int[LEARNING_CODES];
        IntStream.Builder pairs = IntStream.builder();
        for (Bytes value : sample) {
            int previous = -1;
            int next = value.start();
            while (next < value.end()) {
                int matched = match(value.array(), next, value.end() - next);
                int code =
                        matched == SymbolTable.ESCAPE
                                ? 256 + (value.array()[next] & 0xFF)
                                : matched;
                uses[code]++;
                if (previous >= 0 && joinPairs) {
                    pairs.add(previous * LEARNING_CODES + code);
                }
                previous = code;
                next += code >= 256 ? 1 : table.lengths()[code];
            }
        }
        Map<Symbol, Integer> gains = new LinkedHashMap<>();
        for (int code = 0; code < LEARNING_CODES; code++) {
            if (uses[code] > 0) {
                // A single byte is worth more than its length: it saves an escape.
                Symbol symbol = symbol(code);
                gains.merge(
                        symbol,
                        uses[code] * (symbol.length == 1 ? Long.BYTES : symbol.length),
                        Integer::sum);
            }
        }
        addJoined(pairs.build().toArray(), gains);
        return gains.entrySet().stream()
                .sorted(Map.Entry.<Symbol, Integer>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }

    /// Adds what each pair of codes that occurs more than once would gain as one symbol.
    private void addJoined(int[] pairs, Map<Symbol, Integer> gains) {
        Arrays.sort(pairs);
        int from = 0;
        while (from < pairs.length) {
            int pair = pairs[from];
            int to = from + 1;
            while (to < pairs.length && pairs[to] == pair) {
                to++;
            }
            Symbol first = symbol(pair / LEARNING_CODES);
            if (to - from > 1 && first.length < Long.BYTES) {
                Symbol joined = first.followedBy(symbol(pair % LEARNING_CODES));
                gains.merge(joined, (to - from) * joined.length, Integer::sum);
            }
            from = to;
        }
    }

    private Symbol symbol(int code) {
        return code >= 256
                ? new Symbol(code - 256L, 1)
                : new Symbol(table.symbols()[code], table.lengths()[code]);
    }

    private static int longSlot(long word) {
        return (((int) word << Byte.SIZE) * 0x9E3779B1) >>> 20;
    }

    private static long mask(int length) {
        return -1L >>> (Long.SIZE - length * Byte.SIZE);
    }

    private static byte[] escapes(int count) {
        byte[] codes = new byte[count];
        Arrays.fill(codes, (byte) SymbolTable.ESCAPE);
        return codes;
    }
}
