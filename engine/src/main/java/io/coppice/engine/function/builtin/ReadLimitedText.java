package io.coppice.engine.function.builtin;

import java.util.function.Supplier;

/// A text that can be read only so often, which bounds the work of the JDK's regular expressions.
final class ReadLimitedText implements CharSequence {
    private final String text;
    private final Supplier<RuntimeException> exhausted;
    private long readsLeft;

    ReadLimitedText(String text, long reads, Supplier<RuntimeException> exhausted) {
        this.text = text;
        this.exhausted = exhausted;
        readsLeft = reads;
    }

    @Override
    public char charAt(int index) {
        if (--readsLeft < 0) {
            throw exhausted.get();
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.subSequence(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
