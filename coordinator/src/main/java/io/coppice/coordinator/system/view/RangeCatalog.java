package io.coppice.coordinator.system.view;

import io.coppice.engine.types.RangeFamily;
import java.util.stream.Stream;

/// `pg_range`.
final class RangeCatalog {
    private RangeCatalog() {}

    static SystemRelation<?> relation() {
        return SystemRelation.of("pg_range", 3541, _ -> Stream.of(RangeFamily.values()))
                .column("rngtypid oid", family -> family.range().oid())
                .column("rngsubtype oid", family -> family.subtype().oid())
                .column("rngmultitypid oid", family -> family.multirange().oid())
                .constant("rngcollation oid", 0);
    }
}
