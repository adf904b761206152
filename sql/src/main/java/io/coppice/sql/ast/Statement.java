package io.coppice.sql.ast;

/// One SQL statement, sorted by who carries it out.
public sealed interface Statement
        permits Plannable, Ddl, AccessControl, TransactionControl, Utility {}
