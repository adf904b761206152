package io.coppice.coordinator.procedural;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.planner.PlannedStatement;
import io.coppice.planner.Planner;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.ProcedureCall;
import io.coppice.planner.bind.QueryBinding;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.sql.ast.Option;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.ast.TransactionControl;
import io.coppice.sql.ast.Utility;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// What one call of a function needs of its session, with the function's role and volatility.
public interface ProceduralHost {
    /// A statement that is planned when it is run, with the values of its parameters.
    record Query(
            BiFunction<Planner, PlanningContext, PlannedStatement> plan,
            List<@Nullable Object> values) {}

    /// Those of a statement that is not planned itself, but holds a query.
    record Parameters(QueryBinding binding, List<@Nullable Object> values) {
        public static final Parameters NONE = new Parameters(QueryBinding.PLAIN, List.of());
    }

    /// A result that has been read to its end.
    interface Rows extends AutoCloseable {
        List<ResultColumn> columns();

        /// Moves as FETCH does, and returns the number of rows.
        long fetch(Utility.Fetch.Direction direction, long count, Consumer<Batch> out);

        @Override
        void close();
    }

    /// The session's cursors, which last until they are closed or their transaction ends.
    interface Cursors {
        /// A name that no cursor has.
        String newName();

        boolean has(String name);

        /// Takes over rows that [#open] has given.
        ///
        /// @param pinned whether it is a loop's, which outlasts a transaction's end and which only [#unpin] closes
        void add(String name, Rows rows, Sourced<Statement> query, boolean pinned);

        Rows get(String name);

        void close(String name);

        void unpin(String name);
    }

    Cursors cursors();

    CallStack callStack();

    /// The catalog and the settings as they are now.
    PlanningContext planning();

    /// Whether [#planning] would still mean the same.
    boolean isCurrent(PlanningContext earlier);

    /// Plans a query for the caller to compute, and checks its privileges.
    PlannedStatement plan(Query query, PlanningContext context);

    /// Runs a statement, and returns the count of its command tag.
    ///
    /// @param rows is told of the plan, and gives the sink for its result; again, if the statement starts again
    long run(Query query, Function<PlannedStatement, BatchSink> rows);

    /// @param noRows gives the error for a command that returns none, which is not run
    Rows open(Query query, boolean scrolls, Function<String, SqlError> noRows);

    Rows explain(Query query, List<Option> options, boolean scrolls);

    /// Runs a SHOW or a FETCH.
    Rows resultOf(Utility statement, boolean scrolls);

    /// Runs a CALL, and gives a value for each output of its procedure.
    ///
    /// @param mayCommit whether the procedure may end the transaction if this body may
    /// @param resolved is told of the procedure before that runs
    List<@Nullable Object> call(Query inputs, boolean mayCommit, Consumer<ProcedureCall> resolved);

    /// Runs a DO that may end the transaction if this body may.
    void runAnonymous(Utility.Do block);

    /// Runs a statement that the planner does not take.
    ///
    /// @return how many rows it has stored or passed
    long runUtility(Statement statement, Parameters parameters);

    /// If `body` fails, what it has written, defined and set through its own host is undone.
    void subtransaction(Consumer<ProceduralHost> body);

    /// COMMIT or ROLLBACK, after which a new transaction begins.
    void endTransaction(TransactionControl command);

    void checkCancelled();

    void report(Procedural.Level level, SqlError message);
}
