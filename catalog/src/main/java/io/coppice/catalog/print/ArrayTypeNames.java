package io.coppice.catalog.print;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.NamedType;
import io.coppice.engine.collect.Lists;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// The names of the array types in a schema: `_t` for `t`, unless another type has that name.
public final class ArrayTypeNames {
    private ArrayTypeNames() {}

    /// The types of their elements, by those names.
    public static Map<String, NamedType> in(Catalog catalog, long schema) {
        List<NamedType> types =
                Lists.only(catalog.entriesIn(schema), NamedType.class).stream()
                        .sorted(Comparator.comparingLong(NamedType::oid))
                        .toList();
        Map<String, Long> takenBy = new HashMap<>();
        types.forEach(type -> takenBy.put(type.sqlType().internalName(), type.oid()));
        Map<String, NamedType> names = new LinkedHashMap<>();
        for (NamedType type : types) {
            String usual = arrayOf(type.sqlType().internalName());
            // In PostgreSQL an array type makes way for a younger type, as if it were that one's
            // array.
            boolean displaced = takenBy.getOrDefault(usual, 0L) > type.oid();
            String name =
                    UniqueNames.free(displaced ? arrayOf(usual) : usual, takenBy::containsKey);
            takenBy.put(name, type.oid());
            names.put(name, type);
        }
        return names;
    }

    private static String arrayOf(String element) {
        return UniqueNames.fitting("_" + element, "");
    }
}
