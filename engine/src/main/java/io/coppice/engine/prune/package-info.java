/// What lets a scan leave rows unread: summaries of stored values, the judging of conditions by them,
/// and the hints that joins, top-N and aggregates hand down. A scan may ignore any hint.
@NullMarked
package io.coppice.engine.prune;

import org.jspecify.annotations.NullMarked;
