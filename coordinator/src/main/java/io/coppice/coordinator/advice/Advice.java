package io.coppice.coordinator.advice;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.print.Literals;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Where one table should lie, and why.
///
/// @param column null unless it is to be distributed
public record Advice(Table table, Placement placement, @Nullable Column column, String reason) {
    /// In the order in which to place them.
    public enum Placement {
        REFERENCE,
        DISTRIBUTED,
        UNDISTRIBUTED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    Advice adding(String sentences) {
        return sentences.isEmpty()
                ? this
                : new Advice(table, placement, column, reason + " " + sentences);
    }

    /// What places it so. Null if it lies there already, or follows the table that it is a partition of.
    ///
    /// @param name the table's, as SQL text
    public @Nullable String statement(String name) {
        if (table.parent() != null || isMet()) {
            return null;
        }
        String target = Literals.quoted(name);
        String undo = "SELECT undistribute_table(" + target + ");";
        if (placement == Placement.UNDISTRIBUTED) {
            return undo;
        }
        String place =
                column == null
                        ? "SELECT create_reference_table(" + target + ");"
                        : "SELECT create_distributed_table("
                                + target
                                + ", "
                                + Literals.quoted(column.name())
                                + ");";
        return table.distribution() instanceof Distribution.Undistributed
                ? place
                : undo + " " + place;
    }

    private boolean isMet() {
        return switch (table.distribution()) {
            case Distribution.Undistributed _ -> placement == Placement.UNDISTRIBUTED;
            case Distribution.Reference _ -> placement == Placement.REFERENCE;
            case Distribution.Hashed hashed -> column != null && column.id() == hashed.columnId();
        };
    }
}
