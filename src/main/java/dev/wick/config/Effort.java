package dev.wick.config;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** How hard a model should think, from least to most. */
public enum Effort {
    OFF(0),
    MINIMAL(1024),
    LOW(2048),
    MEDIUM(8192),
    HIGH(16_384),
    XHIGH(24_576),
    MAX(32_768);

    private final int tokens;

    Effort(int tokens) {
        this.tokens = tokens;
    }

    public static Optional<Effort> named(String word) {
        return word.equalsIgnoreCase("none")
                ? Optional.of(OFF)
                : Stream.of(values())
                        .filter(effort -> effort.name().equalsIgnoreCase(word))
                        .findFirst();
    }

    /** The least effort whose budget covers {@code tokens}. */
    public static Effort forBudget(long tokens) {
        return Stream.of(values())
                .filter(effort -> effort.tokens >= tokens)
                .findFirst()
                .orElse(MAX);
    }

    /** The budget that stands for this effort on models that take one. */
    public int tokens() {
        return tokens;
    }

    /** The nearest of {@code accepted}, the higher on a tie; this effort itself if the list is empty. */
    public Effort nearestOf(List<Effort> accepted) {
        return accepted.stream()
                .min(Comparator.comparingInt((Effort other) -> Math.abs(other.compareTo(this)))
                        .thenComparing(Comparator.reverseOrder()))
                .orElse(this);
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
