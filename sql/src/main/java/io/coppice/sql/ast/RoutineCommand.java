package io.coppice.sql.ast;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A statement that makes, changes or drops functions or procedures, or the operators and casts that stand for them.
public sealed interface RoutineCommand {
    /// What a statement calls its objects. ROUTINE is either.
    enum Kind {
        FUNCTION("function"),
        PROCEDURE("procedure"),
        AGGREGATE("aggregate"),
        ROUTINE("routine");

        private final String word;

        Kind(String word) {
            this.word = word;
        }

        public String word() {
            return word;
        }

        public boolean includes(boolean procedure) {
            return this == ROUTINE || (this == PROCEDURE) == procedure;
        }

        /// As messages have it.
        public String noun() {
            return this == ROUTINE ? "function" : word;
        }
    }

    /// The columns of RETURNS TABLE are among the parameters.
    ///
    /// @param result null if it is left to the OUT parameters
    record Create(
            Kind kind,
            QualifiedName name,
            boolean orReplace,
            List<Parameter> parameters,
            @Nullable TypeName result,
            boolean returnsSet,
            List<Option> options,
            List<SettingChange> settings,
            @Nullable StandardBody body)
            implements RoutineCommand {}

    /// @param functions by the lower-case names of their options: `sfunc`, `finalfunc` and `combinefunc`
    /// @param options `initcond` and `parallel`
    record CreateAggregate(
            QualifiedName name,
            boolean orReplace,
            List<Parameter> parameters,
            Map<String, QualifiedName> functions,
            @Nullable TypeName state,
            List<Option> options)
            implements RoutineCommand {}

    /// The options are `as`, `language`, `volatility`, `strict`, `security`, `leakproof`, `parallel`, `cost` and `rows`.
    record Alter(Target target, List<Option> options, List<SettingChange> settings)
            implements RoutineCommand {}

    record OfOperator(OperatorCommand command) implements RoutineCommand {}

    record OfCast(CastCommand command) implements RoutineCommand {}

    record Rename(Target target, String newName) implements RoutineCommand {}

    record SetSchema(Target target, String schema) implements RoutineCommand {}

    record SetOwner(Target target, RoleName owner) implements RoutineCommand {}

    record Comment(Target target, @Nullable String text) implements RoutineCommand {}

    record Drop(List<Target> targets, boolean ifExists, boolean cascade)
            implements RoutineCommand {}

    /// An existing routine.
    ///
    /// @param inputs null if the name alone is to tell
    /// @param mayListOutputs whether `inputs` may be all the parameters, as no mode was written
    record Target(
            Kind kind,
            QualifiedName name,
            @Nullable List<TypeName> inputs,
            boolean mayListOutputs) {
        public Target(QualifiedName name, @Nullable List<TypeName> inputs) {
            this(Kind.ROUTINE, name, inputs, false);
        }
    }

    /// @param name empty if it has none
    record Parameter(
            Mode mode,
            boolean hasMode,
            String name,
            TypeName type,
            @Nullable Expression defaultValue,
            int position) {}

    enum Mode {
        IN,
        OUT,
        INOUT,
        VARIADIC,
        TABLE
    }

    /// A null name is RESET ALL, and no values reset one setting unless it is set `fromCurrent`.
    record SettingChange(@Nullable String name, List<String> values, boolean fromCurrent) {}

    /// A body that is written without quotes.
    ///
    /// @param atomic false for a lone RETURN
    record StandardBody(boolean atomic, List<BodyStatement> statements) {}

    /// @param returns whether it is a RETURN, which arrives as the query of its one value
    record BodyStatement(Statement statement, boolean returns) {}
}
