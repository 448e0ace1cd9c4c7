/** The settings under {@code resilience4j.omni}: their shape, binding and errors. */
@NullMarked
package io.github.resilienceomni.spring.internal.properties;

import org.jspecify.annotations.NullMarked;
