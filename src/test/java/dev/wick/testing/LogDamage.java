package dev.wick.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What a failing disk, a sync tool or a careless edit might do to a session's log. */
public final class LogDamage {
    private static final Pattern VALUE = Pattern.compile("(?<=\":)(\"(?:[^\"\\\\]|\\\\.)*+\"|\\d++|true|false)");

    private LogDamage() {}

    /** The header, which comes first, is spared: a higher version there is rightly refused. */
    public static byte[] applyTo(List<String> log, Dice dice) {
        List<String> lines = new ArrayList<>(log.subList(1, 2 + dice.below(log.size() - 1)));
        for (int faults = 1 + dice.below(6); faults > 0; faults--) {
            int at = dice.below(lines.size());
            String line = lines.get(at);
            switch (dice.below(8)) {
                case 0 -> lines.set(at, line.substring(0, dice.below(line.length() + 1)) + dice.pick("", "\0\0", line));
                case 1 -> lines.add(dice.below(lines.size()), line);
                case 2 -> Collections.swap(lines, at, dice.below(lines.size()));
                case 3 -> lines.set(at, dice.pick("", "[".repeat(5000), "null", "{}"));
                default -> lines.set(at, withAValueChanged(line, dice));
            }
        }
        String end = dice.pick("\n", "\r\n");
        byte[] bytes = (log.get(0) + end + String.join(end, lines) + dice.pick("", end)).getBytes(UTF_8);
        if (dice.oneIn(3)) {
            int header = log.get(0).getBytes(UTF_8).length;
            bytes[header + dice.below(bytes.length - header)] = dice.bytes(1)[0];
        }
        return bytes;
    }

    private static String withAValueChanged(String line, Dice dice) {
        List<MatchResult> values = VALUE.matcher(line).results().toList();
        if (values.isEmpty()) {
            return line;
        }
        MatchResult value = dice.pick(values);
        String other = dice.oneIn(4)
                ? dice.pick(values).group()
                : dice.pick(
                        "null",
                        "\"\"",
                        "\"x\"",
                        "[[]]",
                        "{}",
                        "-1",
                        "0",
                        "7",
                        "1e999",
                        "1e999999999",
                        "2147483647",
                        "9223372036854775807");
        return line.substring(0, value.start()) + other + line.substring(value.end());
    }
}
