package dev.wick.front.telegram;

import static dev.wick.base.Phrase.phrase;

import dev.wick.config.ConfigException;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A one-time code that admits whoever sends it. One sender cannot use up the attempts of all. */
final class Pairing {
    private static final int ATTEMPTS_EACH = 3;
    private static final int ATTEMPTS_IN_ALL = 15;

    enum Result {
        PAIRED,
        WRONG,
        /** A first message that is no attempt, such as /start. */
        GREETED,
        IGNORED
    }

    private final String code = String.format(Locale.ROOT, "%08d", new SecureRandom().nextInt(100_000_000));
    private final Map<Long, Integer> failuresBySender = new HashMap<>();
    private final Set<Long> greeted = new HashSet<>();
    private int failures;

    String code() {
        return code;
    }

    /** Throws when the attempts are used up. */
    Result offer(long sender, String text) throws ConfigException {
        String guess = text.replaceFirst("^/start", "").replace(" ", "");
        if (failuresBySender.getOrDefault(sender, 0) == ATTEMPTS_EACH) {
            return Result.IGNORED;
        }
        if (!guess.matches("\\d+")) {
            return greeted.size() < ATTEMPTS_IN_ALL && greeted.add(sender) ? Result.GREETED : Result.IGNORED;
        }
        if (guess.equals(code)) {
            return Result.PAIRED;
        }
        failuresBySender.merge(sender, 1, Integer::sum);
        if (++failures == ATTEMPTS_IN_ALL) {
            throw new ConfigException(phrase(
                    "Pairing has closed after {0} wrong codes. Start again for a new code, or list your id in \"telegram.users\".",
                    failures));
        }
        return Result.WRONG;
    }
}
