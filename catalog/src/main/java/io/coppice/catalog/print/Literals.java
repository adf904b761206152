package io.coppice.catalog.print;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TypeKind;
import java.util.regex.Pattern;

/// Constants and their types, as PostgreSQL writes them in a definition.
public record Literals(Naming naming) {
    private static final Pattern DECIMAL = Pattern.compile("\\d+\\.\\d+");

    /// Whether a literal has its type without a cast.
    public static boolean isSelfTyped(Expr.Constant constant) {
        return switch (constant.type().kind()) {
            case UNKNOWN -> true;
            case BOOL -> constant.value() != null;
            case INT4 -> constant.value() instanceof Long number && number >= 0;
            case NUMERIC -> constant.value() != null && isPlainDecimal(constant.value());
            default -> false;
        };
    }

    private static boolean isPlainDecimal(Object number) {
        return DECIMAL.matcher(SqlType.NUMERIC.toText(number, TextContext.UTC)).matches();
    }

    public static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /// A constant without a cast.
    public String bare(Expr.Constant constant) {
        if (constant.value() == null || constant.value() instanceof Boolean) {
            return constant.value() == null ? "NULL" : constant.value().toString();
        }
        String text = naming.textOf(constant);
        return isSelfTyped(constant) && constant.type().kind() != TypeKind.UNKNOWN
                ? text
                : quoted(text);
    }

    /// The target of a cast. A bare `character` or `bit` would have the length one.
    public String type(SqlType type) {
        if (type.isVector() && !type.isUserDefined()) {
            return type.internalName();
        }
        String unlimited = type.isUserDefined() ? null : type.scalar().nameWithoutLength();
        return unlimited == null
                ? naming.type(type)
                : unlimited + (type.element() == null ? "" : "[]");
    }
}
