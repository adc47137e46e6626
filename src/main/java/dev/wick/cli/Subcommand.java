package dev.wick.cli;

import java.util.List;

/** The words that run something other than a task, as the help, the man page and the completions show them. */
enum Subcommand {
    SESSIONS("sessions", "", "list this folder's sessions"),
    ATTACH("attach", "[ID]", "show a session that is still running"),
    STOP("stop", "[ID]", "end a session that is still running"),
    ANSWER("answer", "ID QUESTION yes|no", "answer a running session's question"),
    MCP_ADD_COMMAND("mcp add", "NAME COMMAND...", "add an MCP server that wick starts"),
    MCP_ADD_URL("mcp add", "NAME URL", "add an MCP server that is reached over HTTP"),
    MCP_LIST("mcp list", "", "list the MCP servers"),
    MCP_REMOVE("mcp remove", "NAME", "remove an MCP server"),
    DOCTOR("doctor", "", "check settings, key, server, terminal and programs");

    private final String words;
    private final String operands;
    private final String meaning;

    Subcommand(String words, String operands, String meaning) {
        this.words = words;
        this.operands = operands;
        this.meaning = meaning;
    }

    List<String> words() {
        return List.of(words.split(" ", -1));
    }

    String synopsis() {
        return (words + " " + operands).strip();
    }

    String meaning() {
        return meaning;
    }
}
