package io.coppice.engine.prune;

/// The truth values that a condition may take over some rows.
public record TruthValues(boolean mayBeTrue, boolean mayBeFalse, boolean mayBeNull) {
    public static final TruthValues ANY = new TruthValues(true, true, true);
    static final TruthValues TRUE = new TruthValues(true, false, false);
    static final TruthValues FALSE = new TruthValues(false, true, false);
    static final TruthValues NULL = new TruthValues(false, false, true);

    public boolean alwaysTrue() {
        return !mayBeFalse && !mayBeNull;
    }

    TruthValues not() {
        return new TruthValues(/* mayBeTrue= */ mayBeFalse, /* mayBeFalse= */ mayBeTrue, mayBeNull);
    }

    TruthValues and(TruthValues other) {
        return new TruthValues(
                mayBeTrue && other.mayBeTrue,
                mayBeFalse || other.mayBeFalse,
                (mayBeNull && (other.mayBeTrue || other.mayBeNull))
                        || (other.mayBeNull && mayBeTrue));
    }

    TruthValues or(TruthValues other) {
        return not().and(other.not()).not();
    }
}
