package dev.wick.cli;

import dev.wick.config.ConfigException;
import dev.wick.config.Effort;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the command line. Starting picocli would take a sixth of the time to the first frame, so the usual spellings
 * are read here. All else, and so every mistake, goes to the {@link FullParser}; a test holds that the two agree.
 */
final class Flags {
    private Flags() {}

    static Options parse(List<String> arguments) throws ConfigException {
        List<String> explicit = withEffortAttached(arguments);
        Optional<Options> plain = parsePlain(explicit);
        return (plain.isPresent() ? plain.get() : FullParser.parse(explicit)).checked();
    }

    static String version() {
        return Objects.requireNonNullElse(Flags.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    /** Empty unless each argument is a word of the task, or a flag that is given once and spelled out. */
    static Optional<Options> parsePlain(List<String> arguments) {
        Map<Flag, String> values = new EnumMap<>(Flag.class);
        List<String> words = new ArrayList<>();
        for (Deque<String> rest = new ArrayDeque<>(arguments); !rest.isEmpty(); ) {
            String argument = rest.remove();
            if (!argument.startsWith("-")) {
                words.add(argument);
                continue;
            }
            String[] nameAndValue = argument.split("=", 2);
            Flag flag = Flag.named(nameAndValue[0]);
            String value = flag == null ? null : valueOf(flag, nameAndValue, rest);
            if (value == null || values.put(flag, value) != null) {
                return Optional.empty();
            }
        }
        return Optional.of(new Options(values, words));
    }

    /** Null if it is missing or unwanted, or could be another flag. */
    private static @Nullable String valueOf(Flag flag, String[] nameAndValue, Deque<String> rest) {
        boolean attached = nameAndValue.length > 1;
        if (flag.value().isEmpty() || (flag.valueIsOptional() && !attached && rest.isEmpty())) {
            return attached ? null : "";
        }
        String value = attached ? nameAndValue[1] : rest.poll();
        return value == null || value.isEmpty() || value.startsWith("-") ? null : value;
    }

    /** In {@code --think "fix it"}, the next word is the task rather than an effort. */
    private static List<String> withEffortAttached(List<String> arguments) {
        List<String> result = new ArrayList<>(arguments);
        for (int i = 0; i < result.size() && !result.get(i).equals("--"); i++) {
            if (result.get(i).equals("--think")
                    && (i + 1 == result.size()
                            || Effort.named(result.get(i + 1)).isEmpty())) {
                result.set(i, "--think=high");
            }
        }
        return result;
    }
}
