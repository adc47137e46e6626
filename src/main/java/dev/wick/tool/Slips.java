package dev.wick.tool;

import dev.wick.base.Json;
import dev.wick.base.Resources;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tables of {@code slips.json}. They are read at the first call, not at start-up. */
public final class Slips {
    static final Json TABLE = Resources.json("slips.json");

    private static final Map<Character, Character> LOOK_ALIKES = lookAlikes();

    private Slips() {}

    /** The commands that change only the shell that they run in. */
    public static List<String> commandsThatDoNotLast() {
        return TABLE.get("doNotLast").items(Json::text);
    }

    /** One spelling for all texts that look the same. It is for comparing, and must never be written to a file. */
    public static String asItLooks(String text) {
        StringBuilder looks = new StringBuilder();
        for (char c : Normalizer.normalize(text, Normalizer.Form.NFKC).toCharArray()) {
            if (Character.getType(c) != Character.FORMAT) {
                looks.append(c < 0x80 ? c : LOOK_ALIKES.getOrDefault(c, c));
            }
        }
        return looks.toString();
    }

    private static Map<Character, Character> lookAlikes() {
        Map<Character, Character> plain = new HashMap<>();
        TABLE.get("lookAlikes")
                .fields()
                .forEach((key, others) -> others.text().chars().forEach(c -> plain.put((char) c, key.charAt(0))));
        return plain;
    }
}
