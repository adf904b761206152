package io.coppice.coordinator.system;

import static io.coppice.coordinator.system.SystemRelation.empty;

import java.util.List;

/// The catalogs of features that Coppice does not have. Tools ask them all the same.
final class EmptyCatalogs {
    private EmptyCatalogs() {}

    static List<SystemRelation<?>> all() {
        return List.of(
                empty(
                        "pg_auth_members",
                        1261,
                        "oid oid, roleid oid, member oid, grantor oid, admin_option bool, inherit_option bool, set_option bool"),
                empty(
                        "pg_extension",
                        3079,
                        "oid oid, extname name, extowner oid, extnamespace oid, extrelocatable bool, extversion text"),
                empty("pg_foreign_server", 1417, "oid oid, srvname name, srvowner oid, srvfdw oid"),
                empty("pg_foreign_table", 3118, "ftrelid oid, ftserver oid, ftoptions text[]"),
                empty(
                        "pg_matviews",
                        12_009,
                        "schemaname name, matviewname name, matviewowner name, ispopulated bool, definition text"),
                empty(
                        "pg_policy",
                        3256,
                        "oid oid, polname name, polrelid oid, polcmd char, polpermissive bool, polroles oid[], polqual text, polwithcheck text"),
                empty(
                        "pg_publication",
                        6104,
                        """
                        oid oid, pubname name, pubowner oid, puballtables bool, pubinsert bool, pubupdate bool,
                        pubdelete bool, pubtruncate bool, pubviaroot bool, pubgencols char"""),
                empty("pg_publication_namespace", 6237, "oid oid, pnpubid oid, pnnspid oid"),
                empty(
                        "pg_publication_rel",
                        6106,
                        "oid oid, prpubid oid, prrelid oid, prqual text, prattrs int2[]"),
                empty(
                        "pg_range",
                        3541,
                        "rngtypid oid, rngsubtype oid, rngmultitypid oid, rngcollation oid"),
                empty(
                        "pg_rewrite",
                        2618,
                        "oid oid, rulename name, ev_class oid, ev_type char, ev_enabled char, is_instead bool"),
                empty(
                        "pg_statistic_ext",
                        3381,
                        """
                        oid oid, stxrelid oid, stxname name, stxnamespace oid, stxowner oid, stxkeys int2[],
                        stxstattarget int2, stxkind char[], stxexprs text"""),
                empty(
                        "pg_trigger",
                        2620,
                        """
                        oid oid, tgrelid oid, tgparentid oid, tgname name, tgfoid oid, tgtype int2,
                        tgenabled char, tgisinternal bool, tgconstrrelid oid, tgconstrindid oid,
                        tgconstraint oid, tgdeferrable bool, tginitdeferred bool"""));
    }
}
