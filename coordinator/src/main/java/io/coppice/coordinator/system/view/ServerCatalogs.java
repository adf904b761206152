package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.Database;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.AccessText;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.ZoneAbbreviations;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The relations of `pg_catalog` that describe the server: databases and settings.
public final class ServerCatalogs {
    /// PostgreSQL's number for UTF-8.
    public static final int UTF8 = 6;

    private ServerCatalogs() {}

    static List<SystemRelation<?>> all() {
        return List.of(
                databases(),
                tablespaces(),
                SettingCatalog.relation(),
                timeZones(),
                abbreviations(),
                comments());
    }

    private static SystemRelation<?> databases() {
        return SystemRelation.of(
                        "pg_database", 1262, view -> view.catalog().all(Database.class).stream())
                .column("oid oid", Database::oid)
                .column("datname name", Database::name)
                .lookup("datdba oid", (view, database) -> AccessText.of(view).owner(database.oid()))
                .constant("encoding int4", UTF8)
                .constant("datlocprovider char", 'c')
                .column("datistemplate bool", database -> database.traits().template())
                .column("datallowconn bool", database -> database.traits().allowsConnections())
                .constant("dathasloginevt bool", false)
                .column("datconnlimit int4", database -> database.traits().connectionLimit())
                .constant("datfrozenxid oid, datminmxid oid", 0)
                .constant("dattablespace oid", 1663)
                .constant("datcollate text, datctype text", "C")
                .nulls("datlocale text, daticurules text, datcollversion text")
                .lookup(
                        "datacl text[]",
                        (view, database) -> AccessText.of(view).acl(database.oid()));
    }

    private static SystemRelation<?> tablespaces() {
        return SystemRelation.of("pg_tablespace", 1213, _ -> Stream.of("pg_default"))
                .constant("oid oid", 1663)
                .column("spcname name", name -> name)
                .constant("spcowner oid", SystemCatalog.OWNER)
                .nulls("spcacl text[], spcoptions text[]");
    }

    private static SystemRelation<?> timeZones() {
        return SystemRelation.of(
                        "pg_timezone_names",
                        12_008,
                        _ -> ZoneId.getAvailableZoneIds().stream().sorted().map(ZoneId::of))
                .column("name text", ZoneId::getId)
                .column(
                        "abbrev text",
                        zone ->
                                TextContext.of(zone.getId(), Map.of(), 0)
                                        .abbreviationAt(Times.now()))
                .column("utc_offset interval", ServerCatalogs::offsetNow)
                .column("is_dst bool", zone -> zone.getRules().isDaylightSavings(Instant.now()));
    }

    private static SystemRelation<?> abbreviations() {
        return SystemRelation.of(
                        "pg_timezone_abbrevs", 12_030, _ -> ZoneAbbreviations.common().stream())
                .column("abbrev text", ZoneAbbreviations.Common::name)
                .column("utc_offset interval", common -> offsetNow(common.zone().at(Times.now())))
                .column("is_dst bool", ZoneAbbreviations.Common::isDaylight);
    }

    private static Interval offsetNow(ZoneId zone) {
        return new Interval(0, 0, Times.offsetSeconds(Times.now(), zone) * Times.MICROS_PER_SECOND);
    }

    private static SystemRelation<?> comments() {
        return SystemRelation.of("pg_shdescription", 2396, ServerCatalogs::commentedDatabases)
                .column("objoid oid", Database::oid)
                .constant("classoid oid", 1262)
                .lookup(
                        "description text",
                        (view, database) ->
                                view.catalog().comment(database.oid(), Comments.ITSELF));
    }

    private static Stream<Database> commentedDatabases(SessionView view) {
        return view.catalog().all(Database.class).stream()
                .filter(
                        database ->
                                view.catalog()
                                        .comment(database.oid(), Comments.ITSELF)
                                        .isPresent());
    }
}
