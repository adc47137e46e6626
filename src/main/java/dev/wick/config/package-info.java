/** Settings, backends, keys and the model table. Nothing here touches the network. */
@NullMarked
package dev.wick.config;

import org.jspecify.annotations.NullMarked;
