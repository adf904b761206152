/// PostgreSQL's regular expressions. No library has their rules: the whole match is the longest or the
/// shortest, and then each part in turn takes as much or as little of it as it can.
@NullMarked
package io.coppice.engine.regex;

import org.jspecify.annotations.NullMarked;
