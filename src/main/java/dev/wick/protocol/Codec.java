package dev.wick.protocol;

import dev.wick.base.Json;
import dev.wick.base.RecordCodec;
import dev.wick.base.Resources;
import java.util.Optional;

/**
 * The JSON form of events, commands and reports, in logs, on sockets and in headless output. It follows from the records, so
 * renaming a component changes it. Released forms must not change: stored-forms.json keeps their names.
 */
public final class Codec {
    private static final RecordCodec RECORDS = new RecordCodec(Resources.json("stored-forms.json"));

    private Codec() {}

    public static <T> Json write(T value, Class<T> type) {
        return RECORDS.write(value, type);
    }

    /** Empty for a kind of value that this version does not know. */
    public static <T> Optional<T> read(Json json, Class<T> type) {
        return RECORDS.read(json, type);
    }

    public static Json write(Entry entry) {
        return write(entry, Entry.class);
    }

    /** For other programs: without the fields that let a screen translate it. */
    public static Json writeInEnglish(Entry entry) {
        return RECORDS.writeInEnglish(entry, Entry.class);
    }

    /** Empty if {@code json} is not a numbered event of a known type. */
    public static Optional<Entry> readEntry(Json json) {
        return read(OldLogs.upgrade(json), Entry.class).filter(entry -> entry.seq() > 0);
    }
}
