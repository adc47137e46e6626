package dev.wick.text;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Phrase;
import dev.wick.protocol.Usage;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;

/** Numbers in the few cells that a status line can spare. */
public final class Figures {
    private static final long MINUTE_MILLIS = 60_000;

    private record Price(String sign, double amount) {}

    private Figures() {}

    public static Phrase duration(long millis) {
        if (millis < 1000) {
            return phrase("{0}ms", millis);
        }
        return millis < 10_000 ? phrase("{0}s", tenths(millis / 100)) : seconds(millis);
    }

    public static Phrase seconds(long millis) {
        long seconds = millis / 1000;
        if (seconds < 60) {
            return phrase("{0}s", seconds);
        }
        return phrase("{0}m{1}s", seconds / 60, (seconds % 60 < 10 ? "0" : "") + seconds % 60);
    }

    /** Like {@link #seconds}, for a time that may be hours. */
    public static Phrase span(long seconds) {
        return seconds < 3600
                ? seconds(1000 * Math.max(0, seconds))
                : phrase("{0}h{1}m", seconds / 3600, seconds % 3600 / 60);
    }

    public static String tokens(long count) {
        if (count < 1000) {
            return String.valueOf(count);
        }
        return count < 1_000_000 ? tenths(count / 100) + "k" : tenths(count / 100_000) + "M";
    }

    /** What {@code usage} costs, in few digits. Empty if that is unknown. */
    public static Optional<String> cost(Usage usage, Catalogue language) {
        return price(usage, language).map(price -> rounded(price.sign(), price.amount()));
    }

    /** Like {@link #cost}, with four decimals. */
    public static Optional<String> exactCost(Usage usage, Catalogue language) {
        return price(usage, language).map(price -> String.format(Locale.ROOT, "%s%.4f", price.sign(), price.amount()));
    }

    /** Where a vendor has both prices, a reader of Chinese most likely pays the one in yuan. */
    private static Optional<Price> price(Usage usage, Catalogue language) {
        Optional<Price> dollars = Optional.ofNullable(usage.dollars()).map(amount -> new Price("$", amount));
        Optional<Price> yuan = Optional.ofNullable(usage.yuan())
                .map(amount -> new Price(language.code().equals("ja") ? "CN¥" : "¥", amount));
        return language.code().equals("zh") ? yuan.or(() -> dollars) : dollars.or(() -> yuan);
    }

    private static String rounded(String sign, double amount) {
        if (amount > 0 && amount < 0.0001) {
            return "<" + sign + "0.0001";
        }
        int decimals = 2;
        if (amount < 0.001) {
            decimals = 4;
        } else if (amount < 1) {
            decimals = 3;
        }
        BigDecimal rounded = BigDecimal.valueOf(amount).setScale(decimals, RoundingMode.HALF_UP);
        return sign + rounded.toPlainString();
    }

    /** How long ago, in its largest unit. */
    public static Phrase age(long millis) {
        return millis < MINUTE_MILLIS ? phrase("just now") : phrase("{0} ago", shortAge(millis));
    }

    /** Like {@link #age}, for a narrow column. */
    public static Phrase shortAge(long millis) {
        long minutes = millis / MINUTE_MILLIS;
        if (minutes < 1) {
            return phrase("now");
        }
        if (minutes < 60) {
            return phrase("{0}m", minutes);
        }
        return minutes < 48 * 60 ? phrase("{0}h", minutes / 60) : phrase("{0}d", minutes / (24 * 60));
    }

    private static String tenths(long tenths) {
        return tenths / 10 + "." + tenths % 10;
    }
}
