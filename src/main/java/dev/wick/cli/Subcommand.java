package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.base.Untranslated;
import dev.wick.config.ConfigException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The words that run something other than a task. {@link Wick} runs them. */
@Untranslated // what users type; the meanings are phrases
enum Subcommand {
    SESSIONS("sessions", "", "0", phrase("list this folder's sessions")),
    ATTACH("attach", "[ID]", "0..1", phrase("show a session that is still running")),
    STOP("stop", "[ID]", "0..1", phrase("end a session that is still running")),
    ANSWER("answer", "ID QUESTION yes|no|N", "3", phrase("answer a running session's question")),
    MCP("mcp", "", "0", phrase("the same as mcp list")),
    MCP_ADD("mcp add", "NAME COMMAND...|URL", "2..*", phrase("add an MCP server, by its program or its address")),
    MCP_LIST("mcp list", "", "0", phrase("list the MCP servers")),
    MCP_REMOVE("mcp remove", "NAME", "1", phrase("remove an MCP server")),
    MCP_LOGIN("mcp login", "NAME", "1", phrase("sign in to an MCP server, with a browser on any device")),
    MCP_LOGOUT("mcp logout", "NAME", "1", phrase("sign out of an MCP server")),
    ACP("acp", "", "0", phrase("serve an editor or a chat bridge, by the Agent Client Protocol")),
    DOCTOR("doctor", "", "0", phrase("check settings, key, server, terminal and programs"));

    private final String words;
    private final String operands;
    private final String count;
    private final Phrase meaning;

    /** {@code count} is how many operands it takes, as a picocli range. */
    Subcommand(String words, String operands, String count, Phrase meaning) {
        this.words = words;
        this.operands = operands;
        this.count = count;
        this.meaning = meaning;
    }

    /** Those whose words are all among {@code arguments}. */
    static List<Subcommand> namedIn(List<String> arguments) {
        return Stream.of(values())
                .filter(command -> arguments.containsAll(command.words()))
                .toList();
    }

    List<String> words() {
        return List.of(words.split(" ", -1));
    }

    /** Its own options and the general ones. Of those, a command of two words takes only --trust and --help. */
    List<Flag> flags() {
        if (this == MCP) {
            return List.of();
        }
        List<Flag> flags = new ArrayList<>(words().size() == 1 ? Flag.general() : List.of(Flag.TRUST, Flag.HELP));
        flags.addAll(Flag.onlyFor(words().get(0)));
        return flags;
    }

    boolean takes(int operandCount) {
        return CommandLine.Range.valueOf(count).contains(operandCount);
    }

    /** "stop the server" and "answer the question in notes.md" are tasks. Two words are never the start of one. */
    boolean isMeantBy(List<String> given) {
        if (this == ANSWER) {
            return given.isEmpty() || given.get(0).matches("([0-9a-f]{4,})?");
        }
        return words().size() > 1 || takes(given.size());
    }

    ConfigException wrongUsage() {
        return new ConfigException(phrase("Write: wick {0}\nSee wick --help.", synopsis()));
    }

    String synopsis() {
        return (words + " " + operands).strip();
    }

    Phrase meaning() {
        return meaning;
    }
}
