package io.coppice.engine.types;

import java.util.Locale;

/// The setting `DateStyle`: how dates are written, and in which order a doubtful one is read.

public record DateStyle(Form form, Order order) {
    public static final DateStyle INITIAL = new DateStyle(Form.ISO, Order.MDY);

    public enum Form {
        ISO("ISO"),
        SQL("SQL"),
        POSTGRES("Postgres"),
        GERMAN("German");

        private final String shown;

        Form(String shown) {
            this.shown = shown;
        }
    }

    public enum Order {
        MDY,
        DMY,
        YMD
    }

    /// Reads what [#toString] writes.
    public static DateStyle parse(String shown) {
        int comma = shown.indexOf(',');
        return new DateStyle(
                Form.valueOf(shown.substring(0, comma).toUpperCase(Locale.ROOT)),
                Order.valueOf(shown.substring(comma + 2)));
    }

    @Override
    public String toString() {
        return form.shown + ", " + order;
    }
}
