package io.coppice.sql.parser;

import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.RoutineCommand;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// The entry points of the grammar. Bad syntax is error 42601 with its position; syntax that
/// PostgreSQL has and Coppice lacks is 0A000.
public final class Parser {
    private Parser() {}

    /// Reads statements separated by semicolons. Positions count from the start of `sql`.
    public static List<Sourced<Statement>> parse(String sql) {
        Tokens in = new Tokens(sql);
        List<Sourced<Statement>> statements = new ArrayList<>();
        while (!in.at(Token.Kind.END)) {
            if (!in.accept(";")) {
                statements.add(in.sourced(new StatementParser(in)::statement));
                if (!in.atStatementEnd()) {
                    throw in.syntaxError();
                }
            }
        }
        return statements;
    }

    public static Expression expression(String sql) {
        return whole(sql, in -> new ExpressionParser(in).expression());
    }

    public static Query query(String sql) {
        return whole(sql, in -> new QueryParser(in).query());
    }

    /// Reads a body in PL/pgSQL.
    public static Procedural.Program program(String body, ProceduralHeader header) {
        return whole(body, in -> new ProceduralParser(in, header).program());
    }

    public static TypeName typeName(String sql) {
        return whole(sql, in -> new TypeParser(in).type());
    }

    public static RoutineCommand.Target routine(String sql) {
        return whole(sql, in -> new RoutineParser(in).target(RoutineCommand.Kind.ROUTINE));
    }

    public static QualifiedName qualifiedName(String sql) {
        return whole(sql, Tokens::qualifiedName);
    }

    private static <T> T whole(String sql, Function<Tokens, T> production) {
        Tokens in = new Tokens(sql);
        T result = production.apply(in);
        if (!in.at(Token.Kind.END)) {
            throw in.syntaxError();
        }
        return result;
    }
}
