package io.coppice.planner.bind;

import io.coppice.catalog.model.Trigger;
import java.util.List;

/// What a write sets off once, however many rows it changes.
///
/// @param triggers those for the statement; none if only the actions of foreign keys may set off any
public record StatementTrigger(long table, Trigger.Event event, List<Long> triggers) {}
