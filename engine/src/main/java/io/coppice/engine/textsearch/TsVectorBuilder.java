package io.coppice.engine.textsearch;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.TsVector;
import java.util.ArrayList;
import java.util.List;

/// Makes one vector of several texts.
final class TsVectorBuilder {
    private static final int MAX_POSITIONS = TsVector.MAX_POSITIONS - 1;

    /// More than a vector can hold, so that merging always makes room.
    private static final int MERGE_AT = 1 << 20;

    private final TextAnalyzer analyzer;
    private List<TsVector.Entry> entries = new ArrayList<>();
    private int position;

    TsVectorBuilder(TextAnalyzer analyzer) {
        this.analyzer = analyzer;
    }

    /// Returns whether the text had any lexeme.
    boolean add(String text) {
        int before = entries.size();
        position = analyzer.analyze(text, position, this::put);
        return entries.size() != before;
    }

    /// Adds a text whose words make no phrase with those of the next.
    void addApart(String text) {
        if (add(text)) {
            position++;
        }
    }

    private void put(Bytes lexeme, int at) {
        if (entries.size() == MERGE_AT) {
            entries = build().entries();
        }
        entries.add(new TsVector.Entry(lexeme, TsVector.mark(at, 0)));
    }

    TsVector build() {
        return TsVector.of(entries, MAX_POSITIONS);
    }
}
