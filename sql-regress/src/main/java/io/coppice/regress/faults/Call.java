package io.coppice.regress.faults;

import java.util.List;

/// One transaction on the lists, as its client saw it. Every appended value is unique.
///
/// @param began when it was sent, on a clock that all clients share
/// @param ended when its outcome arrived
record Call(long began, long ended, Fate fate, List<Step> steps) {
    enum Fate {
        COMMITTED,
        ABORTED,
        UNKNOWN
    }

    sealed interface Step {
        int key();
    }

    record Append(int key, int value) implements Step {}

    record Read(int key, List<Integer> values) implements Step {}

    List<Append> appends() {
        return steps.stream().filter(Append.class::isInstance).map(Append.class::cast).toList();
    }
}
