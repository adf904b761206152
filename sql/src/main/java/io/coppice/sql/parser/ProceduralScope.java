package io.coppice.sql.parser;

import io.coppice.engine.collect.Lists;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.CursorDefinition;
import io.coppice.sql.ast.Procedural.Variable;
import io.coppice.sql.ast.Procedural.Visible;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The variables and labels around the place that a parser of PL/pgSQL has reached.
final class ProceduralScope {
    static final String RESULT = "$0";

    private record Level(String label, boolean loop, Map<String, Variable> variables) {}

    private final Deque<Level> levels = new ArrayDeque<>();
    private final List<Variable> parameters = new ArrayList<>();
    private final Map<Variable, CursorDefinition> cursors = new HashMap<>();
    private @Nullable Set<String> assignedFields = new HashSet<>();
    private final Procedural.Outline outline =
            new Procedural.Outline(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    private int slots;

    ProceduralScope(ProceduralHeader header) {
        levels.push(new Level(header.name(), false, new HashMap<>()));
        for (String name : header.parameters()) {
            parameters.add(declare(name.isEmpty() ? "$" + (slots + 1) : name));
        }
        Variable found = newVariable("found", false, false);
        levels.getFirst().variables().put(found.name(), found);
        if (header.returnsPolymorphic()) {
            declare(RESULT);
        }
    }

    /// It is filled as the body is read.
    Procedural.Outline outline() {
        return outline;
    }

    int slots() {
        return slots;
    }

    <T> T inside(String label, boolean loop, Supplier<T> production) {
        levels.push(new Level(label, loop, new HashMap<>()));
        T result = production.get();
        levels.pop();
        return result;
    }

    Variable newVariable(String name, boolean constant, boolean notNull) {
        return new Variable(slots++, name, constant, notNull);
    }

    Variable declare(String name) {
        return name(name, newVariable(name, false, false));
    }

    /// Makes a variable known in the innermost block.
    Variable name(String name, Variable variable) {
        levels.getFirst().variables().put(name, variable);
        return variable;
    }

    boolean isDeclaredHere(String name) {
        return levels.getFirst().variables().containsKey(name);
    }

    /// See `Procedural.Program`.
    @Nullable Set<String> assignedFields() {
        return assignedFields;
    }

    /// @param field null for the whole variable
    void noteAssigned(Variable variable, @Nullable String field) {
        // Under INSERT, a field would make a row of OLD, whose others are null.
        if (isTriggerRow(variable) && (field == null || variable.slot() > 0)) {
            assignedFields = null;
        } else if (isTriggerRow(variable) && assignedFields != null) {
            assignedFields.add(field);
        }
    }

    /// @param variable null for any other expression, apart from NULL
    void noteReturned(@Nullable Variable variable) {
        if (variable == null || !isTriggerRow(variable)) {
            assignedFields = null;
        }
    }

    private static boolean isTriggerRow(Variable variable) {
        return variable.slot() <= ProceduralHeader.OF_TRIGGER.indexOf("old");
    }

    void define(Variable cursor, CursorDefinition definition) {
        cursors.put(cursor, definition);
    }

    @Nullable CursorDefinition definitionOf(Variable cursor) {
        return cursors.get(cursor);
    }

    /// @param label null for any block
    @Nullable Variable find(@Nullable String label, String name) {
        for (Level level : levels) {
            if ((label == null || label.equals(level.label()))
                    && level.variables().containsKey(name)) {
                return level.variables().get(name);
            }
        }
        return null;
    }

    @Nullable Variable parameter(long number) {
        if (number == 0) {
            return find(null, RESULT);
        }
        return number <= parameters.size() ? parameters.get((int) number - 1) : null;
    }

    /// See `Procedural.Sql`.
    List<Visible> visible(Set<String> names, long highestParameter) {
        List<Variable> numbered =
                parameters.subList(0, (int) Math.min(highestParameter, parameters.size()));
        List<Visible> visible =
                new ArrayList<>(Lists.map(numbered, each -> new Visible("", "", each)));
        for (Level level : levels) {
            for (String name : names) {
                Variable variable = level.variables().get(name);
                if (variable != null) {
                    visible.add(new Visible(level.label(), name, variable));
                }
            }
        }
        return visible;
    }

    /// Whether what an EXIT names is a loop; null if there is no such thing around it.
    ///
    /// @param label empty for the innermost loop
    @Nullable Boolean isLoop(String label) {
        for (Level level : levels) {
            if (label.isEmpty() ? level.loop() : level.label().equals(label)) {
                return level.loop();
            }
        }
        return null;
    }
}
