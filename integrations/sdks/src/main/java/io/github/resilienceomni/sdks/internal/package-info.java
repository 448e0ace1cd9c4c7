/**
 * One extractor for each SDK, public only for {@link java.util.ServiceLoader}. They use only calls
 * that the older SDK versions inside frameworks have too. What both client modules must know of a
 * provider is here as well.
 */
@NullMarked
package io.github.resilienceomni.sdks.internal;

import org.jspecify.annotations.NullMarked;
