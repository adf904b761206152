package io.coppice.engine.function.builtin;

import com.ibm.icu.text.Collator;
import com.ibm.icu.text.RuleBasedCollator;
import com.ibm.icu.util.ULocale;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import java.util.stream.Stream;

/// Linguistic order, through keys whose bytes sort as ICU sorts their texts.
public final class Collations {
    private static final String SUFFIX = "-x-icu";
    private static final String ROOT = "unicode";

    private Collations() {}

    /// Whether a name is one of PostgreSQL's for an ICU collation.
    public static boolean isKnown(String name) {
        return name.equals(ROOT)
                || name.equals("und" + SUFFIX)
                || (name.endsWith(SUFFIX)
                        && Stream.of(ULocale.getAvailableLocales())
                                .anyMatch(locale -> name.equals(locale.toLanguageTag() + SUFFIX)));
    }

    /// The text follows ICU's key, so that only equal texts have equal keys.
    @SqlFunction("collation_key(text, text) bytea")
    public static Bytes key(CallSite site, Bytes text, Bytes collation) {
        Collator collator = site.<Collator>memo(1, collation, Collations::named);
        return StringFunctions.concatenate(
                Bytes.of(collator.getCollationKey(text.toString()).toByteArray()), text);
    }

    /// Any thread may use it.
    public static RuleBasedCollator named(Bytes name) {
        String tag = name.toString().replace(SUFFIX, "").replace(ROOT, "und");
        return (RuleBasedCollator) Collator.getInstance(ULocale.forLanguageTag(tag)).freeze();
    }
}
