package io.coppice.engine.vector;

/// Passes on only batches that have rows, and none after the sink has had enough. It stands between
/// operators, which count on both, and a source that does not promise them.
public final class NonEmptySink implements BatchSink {
    private final BatchSink sink;
    private boolean wanted = true;

    public NonEmptySink(BatchSink sink) {
        this.sink = sink;
    }

    @Override
    public boolean accept(Batch batch) {
        wanted = wanted && (batch.size() == 0 || sink.accept(batch));
        return wanted;
    }

    public boolean wantsMore() {
        return wanted;
    }
}
