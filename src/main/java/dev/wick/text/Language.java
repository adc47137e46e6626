package dev.wick.text;

import dev.wick.base.Untranslated;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** What the highlighter knows of a family of languages. */
@Untranslated
record Language(
        List<String> names, String lineComment, boolean blockComments, List<String> quotes, Set<String> keywords) {
    private static final List<String> C_QUOTES = List.of("\"\"\"", "\"", "'");

    private static final List<Language> ALL = List.of(
            of(
                    "java kotlin kt scala groovy c h cpp c++ cc hpp cs csharp swift dart php zig",
                    "//",
                    true,
                    C_QUOTES,
                    """
            abstract auto bool boolean break byte case catch char class const continue default do double else enum
            extends false final finally float for fun func function if implements import in include instanceof int
            interface let long namespace new null nullptr override package private protected public record return
            sealed short static struct super switch template this throw throws true try typedef unsigned using val
            var virtual void when while yield"""),
            of("js javascript jsx ts typescript tsx mjs", "//", true, List.of("\"", "'", "`"), """
            as async await break case catch class const continue default delete do else enum export extends false
            finally for from function if import in instanceof interface let new null of return static switch this
            throw true try type typeof undefined var void while yield"""),
            of("go golang", "//", true, List.of("\"", "'", "`"), """
            break case chan const continue default defer else false for func go if import interface map nil package
            range return select struct switch true type var"""),
            of("rust rs", "//", true, List.of("\""), """
            as async await break const continue crate dyn else enum false fn for if impl in let loop match mod move
            mut pub ref return self Self static struct trait true type unsafe use where while"""),
            of("python py python3 ruby rb", "#", false, List.of("\"\"\"", "'''", "\"", "'"), """
            and as assert async await begin break class continue def del do elif else elsif end except false False
            finally for from global if import in is lambda module nil None not or pass raise rescue return self true
            True try unless while with yield"""),
            of("sh bash zsh shell console make makefile dockerfile", "#", false, List.of("\"", "'"), """
            case cd do done echo elif else esac exec exit export fi for function if in local return set source then
            until while COPY CMD ENV FROM RUN WORKDIR"""),
            of("sql", "--", true, List.of("'"), """
            ALTER AND AS BY CREATE DELETE DROP FROM GROUP HAVING IN INDEX INSERT INTO JOIN KEY LEFT LIMIT NOT NULL ON
            OR ORDER PRIMARY SELECT SET TABLE UPDATE VALUES WHERE and as by create delete from group insert into join
            limit not null on or order select set table update values where"""),
            of(
                    "lua",
                    "--",
                    false,
                    List.of("\"", "'"),
                    "and do else elseif end false for function if in local nil not or return then true while"),
            of("json jsonc json5 css scss", "//", true, List.of("\""), "true false null"),
            of("yaml yml toml ini conf properties", "#", false, List.of("\"", "'"), "true false null"),
            of("html xml svg vue", "<!--", false, List.of("\""), "DOCTYPE xml"));

    static Optional<Language> named(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return ALL.stream().filter(language -> language.names.contains(lower)).findFirst();
    }

    private static Language of(
            String names, String lineComment, boolean blockComments, List<String> quotes, String keywords) {
        return new Language(
                List.of(names.split(" ", -1)),
                lineComment,
                blockComments,
                quotes,
                Set.of(keywords.replace('\n', ' ').split(" ", -1)));
    }
}
