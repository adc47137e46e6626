package dev.wick.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Hashes;
import java.util.HashSet;
import java.util.Set;

/** Gives out names that every model API takes: at most 64 ASCII letters, digits, _ and -, and no two alike. */
final class Names {
    private static final int MAX_LENGTH = 64;
    private static final int HASH_LENGTH = 8;

    private final Set<String> taken = new HashSet<>();

    /** A name that is cut, taken, or loses letters outside ASCII ends in a hash, so that it is the same in every run. */
    String of(String server, String item) {
        String full = McpServers.TOOL_PREFIX + server + "__" + item;
        String legal = full.replaceAll("[^\\w-]", "_");
        String name = legal;
        boolean usable = legal.length() <= MAX_LENGTH && full.chars().allMatch(c -> c < 0x80);
        for (int attempt = 0; !usable || !taken.add(name); attempt++) {
            String hash = Hashes.sha256((full + attempt).getBytes(UTF_8)).substring(0, HASH_LENGTH);
            name = legal.substring(0, Math.min(legal.length(), MAX_LENGTH - HASH_LENGTH - 1)) + "_" + hash;
            usable = true;
        }
        return name;
    }
}
