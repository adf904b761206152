package io.coppice.planner.bind;

import io.coppice.catalog.model.Trigger;

/// A trigger that a statement sets off once, however many rows it changes.
public record StatementTrigger(long table, Trigger.Event event, long trigger) {}
