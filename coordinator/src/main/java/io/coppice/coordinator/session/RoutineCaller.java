package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.coordinator.txn.Transaction;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.planner.access.Identity;
import io.coppice.sql.ast.TransactionControl;
import java.util.function.Consumer;

/// Gives the statements of a body their place in the transaction.
sealed interface RoutineCaller {
    /// Whether they may write.
    boolean isVolatile();

    /// The context for planning, with no statement of its own.
    StatementContext context();

    Catalog catalog();

    Cancellation cancellation();

    /// `statement` may be run more than once.
    void run(Consumer<StatementContext> statement);

    /// If `body` fails, what it has done through its own caller is undone.
    void subtransaction(Consumer<RoutineCaller> body);

    void endTransaction(TransactionControl command);

    void report(Severity severity, SqlError message);

    static SqlError cannotEndTransaction() {
        return SqlError.of(
                SqlState.INVALID_TRANSACTION_TERMINATION, "invalid transaction termination");
    }

    /// A statement that calls a function. Each statement of a volatile function nests in it, and sees all that has been
    /// done before. Any other function reads just what its caller does.
    record Statement(
            Session session,
            StatementContext outer,
            Identity identity,
            boolean isVolatile,
            TransientTables tables)
            implements RoutineCaller {
        public Statement(
                Session session, StatementContext outer, Identity identity, boolean isVolatile) {
            this(session, outer, identity, isVolatile, TransientTables.NONE);
        }

        @Override
        public StatementContext context() {
            return new StatementContext(session, outer.scope(), identity).seeing(tables);
        }

        @Override
        public Catalog catalog() {
            return outer.scope().catalog();
        }

        @Override
        public Cancellation cancellation() {
            return outer.scope().cancellation();
        }

        @Override
        public void run(Consumer<StatementContext> statement) {
            outer.runInside(identity, isVolatile, inner -> statement.accept(inner.seeing(tables)));
        }

        @Override
        public void subtransaction(Consumer<RoutineCaller> body) {
            run(inner -> body.accept(new Statement(session, inner, identity, isVolatile, tables)));
        }

        @Override
        public void endTransaction(TransactionControl command) {
            throw cannotEndTransaction();
        }

        @Override
        public void report(Severity severity, SqlError message) {
            outer.report(severity, message);
        }
    }

    /// A client that has sent DO or CALL. Each statement stands on its own, so it starts again on its own, and a commit can come between two.
    final class Client implements RoutineCaller {
        /// No client can name it.
        private static final String SAVEPOINT = "";

        private final Session session;
        private final boolean sharesTransaction;
        private Catalog catalog;
        private int subtransactions;
        private int depth;
        private boolean restarted;

        /// That of the body which began the outermost subtransaction. What it calls meanwhile is atomic.
        private int guardedDepth;

        Client(Session session) {
            this.session = session;
            sharesTransaction = session.block().isBlock();
            catalog = session.block().transaction().catalog();
        }

        /// Only where nothing would have to undo it.
        void setModes(TransactionControl.Modes modes) {
            if (subtransactions > 0) {
                throw SqlError.unsupported("SET TRANSACTION in a block with handlers");
            }
            if (!restarted) {
                run(context -> context.scope().handle());
            } // The CALL or DO itself counts as a query.
            session.block().setModes(modes);
        }

        /// Runs a procedure or a DO, whose statements stand on their own too.
        void descend(Runnable body) {
            try {
                RoutineFrame.descend(depth++, body);
            } finally {
                depth--;
            }
        }

        @Override
        public boolean isVolatile() {
            return true;
        }

        @Override
        public StatementContext context() {
            StatementContext context = session.outsideStatement();
            catalog = context.catalog();
            return context;
        }

        /// As of the last statement, which spares each expression a timestamp.
        @Override
        public Catalog catalog() {
            return catalog;
        }

        @Override
        public Cancellation cancellation() {
            return session.cancellation();
        }

        @Override
        public void run(Consumer<StatementContext> statement) {
            catalog =
                    StatementContext.execute(
                            session,
                            cancellation(),
                            context -> {
                                statement.accept(context);
                                return context.scope().catalog();
                            });
            session.sendNotices();
        }

        @Override
        public void subtransaction(Consumer<RoutineCaller> body) {
            Transaction transaction = session.block().transaction();
            transaction.savepoint(SAVEPOINT);
            if (subtransactions++ == 0) {
                guardedDepth = depth;
            }
            try {
                body.accept(this);
            } catch (SqlError error) {
                transaction.rollbackTo(SAVEPOINT);
                catalog = transaction.catalog();
                throw error;
            } finally {
                subtransactions--;
                transaction.release(SAVEPOINT);
            }
        }

        @Override
        public void endTransaction(TransactionControl command) {
            if (sharesTransaction || (subtransactions > 0 && depth > guardedDepth)) {
                throw cannotEndTransaction();
            }
            if (subtransactions > 0) {
                throw SqlError.of(
                        SqlState.INVALID_TRANSACTION_TERMINATION,
                        "cannot %s while a subtransaction is active",
                        command instanceof TransactionControl.Commit ? "commit" : "roll back");
            }
            session.block().restart(command);
            restarted = true;
            catalog = session.block().transaction().catalog();
        }

        @Override
        public void report(Severity severity, SqlError message) {
            session.notices().add(severity, message);
            session.sendNotices();
        }
    }
}
