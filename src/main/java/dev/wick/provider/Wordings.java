package dev.wick.provider;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which servers and models say things, from {@code wordings.json}. Each is compiled when first needed. */
public final class Wordings {
    public static final Json ALL = Resources.json("wordings.json");

    /** A count of tokens, as in 32768, 32,768 or 32k, that is no part of an id or a date. */
    private static final String COUNT = "(?<![\\w.-])(\\d{1,3}(?:,\\d{3}){1,2}|\\d{1,9})(k)?(?![\\w-]|\\.\\d)";

    private static final int LONGEST_ANNOUNCEMENT = 300;
    private static final Map<Json, Pattern> COMPILED = new ConcurrentHashMap<>();

    private Wordings() {}

    /** Whether the last sentence of {@code reply} promises a step, as in "Let me read the file:". */
    public static boolean announcesStep(String reply) {
        String end = reply.substring(Math.max(0, reply.length() - LONGEST_ANNOUNCEMENT))
                .strip();
        String[] sentences = end.toLowerCase(Locale.ROOT).replace('’', '\'').split("\n|[.!?] +|[。！？](?=.)", -1);
        return isIn(ALL.get("announcement"), sentences[sentences.length - 1].strip());
    }

    /** Whether {@code wording}, an expression or a list of them, is found in {@code text}. An absent one never is. */
    public static boolean isIn(Json wording, String text) {
        return wording.isPresent() && pattern(wording).matcher(text).find();
    }

    static Pattern pattern(Json wording) {
        return COMPILED.computeIfAbsent(
                wording, source -> Pattern.compile(source.text(String.join("|", source.items(Json::text)))));
    }

    /** The count that the first fitting expression of the list {@code name} marks with #, or 0. */
    public static long countIn(String name, String text) {
        for (Json wording : ALL.get(name).items()) {
            Matcher found = pattern(Json.of(wording.text().replace("#", COUNT))).matcher(text);
            if (found.find()) {
                return valueOf(found);
            }
        }
        return 0;
    }

    public static List<Long> countsIn(String text) {
        return pattern(Json.of(COUNT))
                .matcher(text)
                .results()
                .map(Wordings::valueOf)
                .distinct()
                .toList();
    }

    private static long valueOf(MatchResult count) {
        return Long.parseLong(count.group(1).replace(",", "")) * (count.group(2) == null ? 1 : 1000);
    }
}
