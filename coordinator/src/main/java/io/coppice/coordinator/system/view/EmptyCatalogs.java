package io.coppice.coordinator.system.view;

import static io.coppice.coordinator.system.view.SystemRelation.empty;

import java.util.List;

/// The catalogs of things that users cannot define in Coppice. Tools ask them all the same.
final class EmptyCatalogs {
    private EmptyCatalogs() {}

    static List<SystemRelation<?>> all() {
        return List.of(
                empty(
                        "pg_rules",
                        12_102,
                        "schemaname name, tablename name, rulename name, definition text"),
                empty(
                        "pg_prepared_xacts",
                        12_036,
                        "transaction int8, gid text, prepared timestamptz, owner name, database name"),
                empty("pg_shseclabel", 3592, "objoid oid, classoid oid, provider text, label text"),
                empty("pg_parameter_acl", 6243, "oid oid, parname text, paracl text[]"),
                empty("pg_amop", 2602, "oid oid, amopfamily oid"),
                empty("pg_amproc", 2603, "oid oid, amprocfamily oid"),
                empty(
                        "pg_conversion",
                        2607,
                        "oid oid, conname name, connamespace oid, conowner oid, conforencoding int4, contoencoding int4, condefault bool"),
                empty(
                        "pg_event_trigger",
                        3466,
                        """
                        oid oid, evtname name, evtevent name, evtowner oid, evtfoid oid,
                        evtenabled char, evttags text[]"""),
                empty(
                        "pg_foreign_data_wrapper",
                        2328,
                        """
                        oid oid, fdwname name, fdwowner oid, fdwhandler oid, fdwvalidator oid,
                        fdwacl text[], fdwoptions text[]"""),
                empty(
                        "pg_foreign_server",
                        1417,
                        """
                        oid oid, srvname name, srvowner oid, srvfdw oid, srvtype text,
                        srvversion text, srvacl text[], srvoptions text[]"""),
                empty("pg_foreign_table", 3118, "ftrelid oid, ftserver oid, ftoptions text[]"),
                empty(
                        "pg_init_privs",
                        3394,
                        """
                        objoid oid, classoid oid, objsubid int4, privtype char,
                        initprivs text[]"""),
                empty("pg_largeobject_metadata", 2995, "oid oid, lomowner oid, lomacl text[]"),
                empty(
                        "pg_opfamily",
                        2753,
                        "oid oid, opfmethod oid, opfname name, opfnamespace oid, opfowner oid"),
                empty(
                        "pg_publication",
                        6104,
                        """
                        oid oid, pubname name, pubowner oid, puballtables bool, pubinsert bool,
                        pubupdate bool, pubdelete bool, pubtruncate bool, pubviaroot bool,
                        pubgencols char"""),
                empty("pg_publication_namespace", 6237, "oid oid, pnpubid oid, pnnspid oid"),
                empty(
                        "pg_publication_rel",
                        6106,
                        "oid oid, prpubid oid, prrelid oid, prqual text, prattrs int2vector"),
                empty(
                        "pg_seclabels",
                        12_010,
                        "objoid oid, classoid oid, objsubid int4, provider text, label text"),
                empty(
                        "pg_statistic_ext",
                        3381,
                        """
                        oid oid, stxrelid oid, stxname name, stxnamespace oid, stxowner oid,
                        stxkeys int2vector, stxstattarget int2, stxkind char[], stxexprs text"""),
                empty(
                        "pg_subscription",
                        6100,
                        """
                        oid oid, subdbid oid, subname name, subowner oid, subenabled bool,
                        subbinary bool, substream char, subtwophasestate char,
                        subdisableonerr bool, subpasswordrequired bool, subrunasowner bool,
                        subfailover bool, subconninfo text, subslotname name,
                        subsynccommit text, subpublications text[], suborigin text"""),
                empty(
                        "pg_transform",
                        3576,
                        "oid oid, trftype oid, trflang oid, trffromsql oid, trftosql oid"),
                empty(
                        "pg_ts_dict",
                        3600,
                        """
                        oid oid, dictname name, dictnamespace oid, dictowner oid,
                        dicttemplate oid, dictinitoption text"""),
                empty(
                        "pg_ts_parser",
                        3601,
                        """
                        oid oid, prsname name, prsnamespace oid, prsstart oid, prstoken oid,
                        prsend oid, prsheadline oid, prslextype oid"""),
                empty(
                        "pg_ts_template",
                        3764,
                        """
                        oid oid, tmplname name, tmplnamespace oid, tmplinit oid,
                        tmpllexize oid"""));
    }
}
