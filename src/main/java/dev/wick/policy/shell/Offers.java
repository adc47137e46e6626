package dev.wick.policy.shell;

import dev.wick.base.Glob;
import dev.wick.base.Json;
import dev.wick.base.Resources;
import dev.wick.policy.rule.Places;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The rules that wick offers to remember, as wide as a person who approves the call would mean them. "" stands for none. */
public final class Offers {
    private enum Then {
        EXACT,
        COMMAND,
        NAME,
        SUBCOMMAND,
        ANYTHING
    }

    private record Width(List<Pattern> names, Then then) {}

    private static final int EXACT = -1;
    private static final int MAX_WORDS = 24;
    private static final Json TABLE = Resources.json("rule-widths.json");
    private static final List<Width> WIDTHS = TABLE.get("widths")
            .items(entry -> new Width(
                    CommandPattern.from(entry).names(), entry.get("then").asEnum(Then.EXACT)));

    private Offers() {}

    public static String forCommand(Invocation part) {
        if (part.words().isEmpty() || !part.hasPlainEnvironment()) {
            return "";
        }
        int length = namedWords(part.texts().stream().limit(MAX_WORDS).toList(), 0);
        List<Word> named = length == EXACT ? part.words() : part.words().subList(0, length);
        if (!named.stream().allMatch(word -> word.isLiteral() && !word.text().contains("*"))) {
            return "";
        }
        return "Bash(" + part.withWords(named).text() + (length == EXACT ? ")" : " *)");
    }

    public static String forReading(Places.Place place, Places places) {
        return outside("Read", place, places);
    }

    /** For this one file. */
    public static String forSecret(Places.Place place, Places places) {
        String prefix = Places.within(places.root(), "");
        String path = place.real();
        return "Read("
                + (path.startsWith(prefix)
                        ? "./" + Glob.quote(path.substring(prefix.length()))
                        : "/" + Glob.quote(path))
                + ")";
    }

    /** Inside the workspace, the rule covers the top folder that the file is in. */
    public static String forWriting(Places.Place place, Places places) {
        for (String folder : places.folders()) {
            String prefix = Places.within(folder, "");
            if (place.real().startsWith(prefix)) {
                String below = place.real().substring(prefix.length());
                String top = Glob.quote(below.substring(0, below.indexOf('/') + 1));
                if (!folder.equals(places.root())) {
                    return "Edit(/" + Glob.quote(prefix) + top + "**)";
                }
                return "Edit(" + (top.isEmpty() || top.equals("~/") ? "./" : "") + top + "**)";
            }
        }
        return outside("Edit", place, places);
    }

    private static String outside(String tool, Places.Place place, Places places) {
        String path = place.real();
        String folder = place.isFolder() ? path : path.substring(0, Math.max(0, path.lastIndexOf('/')));
        if (!holdsUnrelatedThings(folder, places)) {
            return tool + "(/" + Glob.quote(folder) + "/**)";
        }
        return place.isFolder() ? "" : tool + "(/" + Glob.quote(path) + ")";
    }

    /** Such as /etc, the home folder, ~/.aws, or the folder of all projects. Nobody who opens one file there means them all. */
    private static boolean holdsUnrelatedThings(String folder, Places places) {
        String prefix = Places.within(folder, "");
        String hidden = Places.within(places.home(), ".");
        return folder.lastIndexOf('/') <= 0
                || Places.within(places.home(), "").startsWith(prefix)
                || places.root().startsWith(prefix)
                || (folder.startsWith(hidden) && folder.indexOf('/', hidden.length()) < 0);
    }

    /** How many of the words a rule names, if a command starts at {@code start}. */
    private static int namedWords(List<String> words, int start) {
        for (Width width : WIDTHS) {
            if (fits(width, words, start)) {
                int next = start + width.names().size();
                int operand = afterOptions(words, next);
                boolean hasOperand =
                        operand < words.size() && !words.get(operand).matches("(?s)-.*|/dev/.*|");
                return switch (width.then()) {
                    case EXACT -> EXACT;
                    case COMMAND -> hasOperand ? namedWords(words, operand) : EXACT;
                    case NAME -> hasOperand ? operand + 1 : EXACT;
                    case SUBCOMMAND -> isSubcommand(words, next) ? next + 1 : EXACT;
                    case ANYTHING -> next;
                };
            }
        }
        return isSubcommand(words, start + 1) ? start + 2 : start + 1;
    }

    private static boolean fits(Width width, List<String> words, int start) {
        for (int i = 0; i < width.names().size(); i++) {
            String word = start + i < words.size() ? words.get(start + i) : "";
            if (!width.names()
                    .get(i)
                    .matcher(i == 0 ? Places.nameOf(word).toLowerCase(Locale.ROOT) : word)
                    .matches()) {
                return false;
            }
        }
        return true;
    }

    private static int afterOptions(List<String> words, int start) {
        int at = start;
        while (at < words.size()) {
            if (words.get(at).matches(TABLE.get("valued").text())) {
                at += 2;
            } else if (words.get(at).matches(TABLE.get("flags").text())) {
                at++;
            } else {
                break;
            }
        }
        return at;
    }

    private static boolean isSubcommand(List<String> words, int at) {
        return at < words.size() && words.get(at).matches("[a-z][a-z0-9:-]*");
    }
}
