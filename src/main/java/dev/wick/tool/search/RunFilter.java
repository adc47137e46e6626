package dev.wick.tool.search;

import java.util.List;

/**
 * Rules out text that holds none of a pattern's {@link RequiredRuns}, at a few instructions a character. It is the Shift-And
 * method: each place of each run has a bit, which is set while the latest characters match the run up to that place.
 */
final class RunFilter {

    /** The places that each character fits, by its low byte. */
    private final long[] fits = new long[256];

    private long firsts;
    private long lasts;
    private long repeating;
    private boolean isAscii = true;

    RunFilter(String pattern) {
        List<List<RequiredRuns.Place>> runs = RequiredRuns.of(pattern);
        int room = Long.SIZE / Math.max(1, runs.size());
        runs = runs.stream()
                .map(run -> run.subList(0, Math.min(run.size(), room)))
                .toList();
        long bit = 1;
        for (List<RequiredRuns.Place> run : room == 0 ? List.<List<RequiredRuns.Place>>of() : runs) {
            firsts |= bit;
            lasts |= bit << (run.size() - 1);
            for (RequiredRuns.Place place : run) {
                add(place, bit);
                bit <<= 1;
            }
        }
    }

    /** For a file in an encoding that spells ASCII as ASCII. */
    boolean mayMatch(byte[] content) {
        if (firsts == 0 || !isAscii) {
            return true;
        }
        // The quick compiler would read the fields again for each byte.
        long[] table = fits;
        long first = firsts;
        long last = lasts;
        long again = repeating;
        long matched = 0;
        for (byte b : content) {
            matched = (matched << 1 | first | (matched & again)) & table[b & 0xFF];
            if ((matched & last) != 0) {
                return true;
            }
        }
        return false;
    }

    boolean mayMatch(String line) {
        long matched = 0;
        for (int at = 0; at < line.length() && firsts != 0 && (matched & lasts) == 0; at++) {
            matched = (matched << 1 | firsts | (matched & repeating)) & fits[line.charAt(at) & 0xFF];
        }
        return firsts == 0 || (matched & lasts) != 0;
    }

    private void add(RequiredRuns.Place place, long bit) {
        place.characters().stream().forEach(c -> fits[c & 0xFF] |= bit);
        isAscii &= place.characters().length() <= 0x80;
        if (place.repeats()) {
            repeating |= bit;
        }
    }
}
