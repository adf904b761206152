package io.coppice.planner.bind;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.builtin.Collations;
import io.coppice.engine.types.CompositeType;
import org.jspecify.annotations.Nullable;

/// The collation of a value that has another than the default one.
///
/// @param explicit whether a COLLATE in the same expression names it, and so overrides those of columns
/// @param rival another that has as good a claim, so that the value cannot be ordered
public record Collation(String name, boolean explicit, @Nullable String rival) {
    static final String DEFAULT = "default";

    /// One that a name brings with it.
    static @Nullable Collation named(@Nullable String name) {
        return name == null ? null : new Collation(name, false, null).implicit();
    }

    /// That of the column behind a field of a table's or a view's row.
    static @Nullable Collation ofField(CompositeType row, int place, Catalog catalog) {
        return row.isUserDefined()
                        && catalog.find(row.entry()).orElse(null) instanceof TypedRelation relation
                ? relation.columns().stream()
                        .filter(column -> column.id() == row.attributes().get(place).id())
                        .findFirst()
                        .map(column -> named(column.collation()))
                        .orElse(null)
                : null;
    }

    static @Nullable Collation of(Column column) {
        return column.collation() == null ? null : new Collation(column.collation(), false, null);
    }

    /// That of a value which is made from two others.
    static @Nullable Collation combine(@Nullable Collation one, @Nullable Collation other) {
        if (one == null || other == null) {
            return one != null ? one : other;
        }
        if (one.explicit != other.explicit) {
            return one.explicit ? one : other;
        }
        if (one.name.equals(other.name)) {
            return one.rival != null ? one : other;
        }
        if (one.explicit) {
            throw SqlError.of(
                    SqlState.COLLATION_MISMATCH,
                    "collation mismatch between explicit collations \"%s\" and \"%s\"",
                    one.name,
                    other.name);
        }
        return new Collation(one.name, false, other.name);
    }

    /// As an outer query sees it.
    @Nullable Collation implicit() {
        return name.equals(DEFAULT) ? null : new Collation(name, false, rival);
    }

    /// Its name if it is ICU's, and null if it orders by bytes.
    @Nullable String linguistic() {
        if (rival != null) {
            throw SqlError.of(
                            SqlState.INDETERMINATE_COLLATION,
                            "could not determine which collation to use for string comparison")
                    .hint("Use the COLLATE clause to set the collation explicitly.");
        }
        return Collations.isKnown(name) ? name : null;
    }
}
