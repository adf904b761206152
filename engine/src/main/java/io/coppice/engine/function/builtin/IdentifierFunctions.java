package io.coppice.engine.function.builtin;

import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Takes a qualified name apart.
public final class IdentifierFunctions {
    private static final Pattern PART =
            Pattern.compile(
                    "\\G\\s*(?:\"((?:[^\"]++|\"\")++)\"|([A-Za-z_\\P{ASCII}][\\w$\\P{ASCII}]*+))\\s*(\\.)?");
    private static final Pattern CAPITAL = Pattern.compile("[A-Z]+");

    private IdentifierFunctions() {}

    /// @param strict whether nothing may follow the last part
    @SqlFunction("parse_ident(str text, strict bool = true) text[]")
    public static SqlArray parse(String name, boolean strict) {
        List<Bytes> parts = new ArrayList<>();
        Matcher part = PART.matcher(name);
        while (part.find()) {
            parts.add(
                    Bytes.of(
                            part.group(1) != null
                                    ? part.group(1).replace("\"\"", "\"")
                                    : folded(part.group(2))));
            if (part.group(3) == null) {
                if (strict && part.end() < name.length()) {
                    break;
                }
                return SqlArray.of(SqlType.TEXT, parts);
            }
        }
        throw Errors.invalidArgument("string is not a valid identifier: \"%s\"", name);
    }

    private static String folded(String word) {
        return CAPITAL.matcher(word).replaceAll(run -> run.group().toLowerCase(Locale.ROOT));
    }
}
