package dev.wick.base;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks English that no catalogue holds, because only a model or a program reads it. {@code CatalogueTest} skips it. */
@Retention(RetentionPolicy.SOURCE)
public @interface Untranslated {}
