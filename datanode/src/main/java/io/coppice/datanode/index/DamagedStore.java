package io.coppice.datanode.index;

/// An [IndexStore] that is of no more use. An empty one takes its place.
public final class DamagedStore extends RuntimeException {
    private static final long serialVersionUID = 1;

    DamagedStore(Exception cause) {
        super(cause.getMessage(), cause);
    }

    public DamagedStore(String reason) {
        super(reason);
    }
}
