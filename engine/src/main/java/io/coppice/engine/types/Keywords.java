package io.coppice.engine.types;

import java.util.Set;
import java.util.regex.Pattern;

/// The words that cannot name everything, in PostgreSQL's classes.
public final class Keywords {
    /// The names of PostgreSQL's system columns, which no column of a table may have.
    public static final Set<String> SYSTEM_COLUMNS =
            Set.of("tableoid", "ctid", "xmin", "xmax", "cmin", "cmax");

    /// Names nothing unless quoted.
    public static final Set<String> RESERVED =
            words(
                    """
            all analyse analyze and any array as asc asymmetric both case cast check collate column constraint
            create current_catalog current_date current_role current_time current_timestamp current_user default
            deferrable desc distinct do else end except false fetch for foreign from grant group having in
            initially intersect into lateral leading limit localtime localtimestamp not null offset on only or
            order placing primary references returning select session_user some symmetric system_user table then
            to trailing true union unique user using variadic when where window with""");

    /// May name a function or a type, but no table or column.
    public static final Set<String> FUNCTION_ONLY =
            words(
                    """
            authorization binary collation concurrently cross current_schema freeze full ilike inner is isnull
            join left like natural notnull outer overlaps right similar tablesample verbose""");

    /// May name a table or a column, but no function or type.
    public static final Set<String> COLUMN_ONLY =
            words(
                    """
            between bigint bit boolean char character coalesce dec decimal exists extract float greatest grouping
            inout int integer interval json least national nchar none normalize nullif numeric out overlay
            position precision real row setof smallint substring time timestamp treat trim values varchar""");

    /// Needs AS before it to label a select item.
    public static final Set<String> NOT_BARE_LABELS =
            words(
                    """
            array as char character create day except fetch filter for from grant group having hour intersect into
            isnull limit minute month notnull offset on order over overlaps precision returning second to union
            varying where window with within without year""");

    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

    private Keywords() {}

    /// Spells a name so that it reads back as itself.
    public static String quoteIfNeeded(String name) {
        boolean plain =
                PLAIN_NAME.matcher(name).matches()
                        && !RESERVED.contains(name)
                        && !FUNCTION_ONLY.contains(name)
                        && !COLUMN_ONLY.contains(name);
        return plain ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    public static Set<String> words(String text) {
        return Set.of(text.split("\\s+", -1));
    }
}
