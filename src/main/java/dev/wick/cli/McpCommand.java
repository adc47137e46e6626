package dev.wick.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.app.ToolboxFactory;
import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.config.ConfigException;
import dev.wick.config.JsonFile;
import dev.wick.config.McpFiles;
import dev.wick.config.Settings;
import dev.wick.mcp.McpServers;
import dev.wick.os.file.SafeFiles;
import dev.wick.text.ReportText;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;

/** {@code wick mcp add}, {@code list} and {@code remove}. */
final class McpCommand {
    private static final String USAGE = """
            Write one of:
              wick mcp add [--project] [-e NAME=VALUE] NAME COMMAND [ARGUMENT…]
              wick mcp add [--project] [-H 'Header: value'] NAME URL
              wick mcp list
              wick mcp remove [--project] NAME""";

    private final Host host;
    private final List<String> words = new ArrayList<>();
    private Json variables = Json.ABSENT;
    private Json headers = Json.ABSENT;
    private String type = "";
    private boolean inProject;
    private boolean trust;

    McpCommand(Host host, boolean trust) {
        this.host = host;
        this.trust = trust;
    }

    /** Where "mcp" stands as a subcommand in {@code arguments}, or -1. What follows it is not for wick's own flags. */
    static int indexIn(List<String> arguments) throws ConfigException {
        int at = arguments.indexOf("mcp");
        boolean hasVerb = at >= 0
                && (at + 1 == arguments.size()
                        || List.of("add", "list", "remove").contains(arguments.get(at + 1)));
        return hasVerb
                        && !arguments.subList(0, at).contains("--")
                        && Flags.parse(arguments.subList(0, at + 1)).isSubcommand("mcp")
                ? at
                : -1;
    }

    int run(List<String> arguments) throws ConfigException, IOException {
        String verb = arguments.isEmpty() ? "list" : arguments.get(0);
        read(new ArrayDeque<>(arguments.subList(Math.min(1, arguments.size()), arguments.size())));
        if (verb.equals("list") && words.isEmpty()) {
            return list();
        } else if (verb.equals("add") && words.size() > 1) {
            add(words.get(0), words.subList(1, words.size()));
        } else if (verb.equals("remove") && words.size() == 1) {
            remove(words.get(0));
        } else {
            throw new ConfigException(USAGE);
        }
        return ExitStatus.DONE;
    }

    /** Options end at "--" or at a server's program, whose own arguments may look like them. */
    private void read(Deque<String> rest) throws ConfigException {
        while (!rest.isEmpty() && (words.size() < 2 || isUrl(words.get(1)))) {
            String word = rest.remove();
            if (word.equals("--")) {
                break;
            }
            switch (word) {
                case "--project" -> inProject = true;
                case "--trust" -> trust = true;
                case "-s", "--scope" -> inProject = valueOf(word, rest).equals("project");
                case "-t", "--transport" -> type = valueOf(word, rest);
                case "-e", "--env" -> variables = withPair(variables, valueOf(word, rest), "=");
                case "-H", "--header" -> headers = withPair(headers, valueOf(word, rest), ":");
                default -> {
                    if (word.startsWith("-")) {
                        throw new ConfigException(USAGE);
                    }
                    words.add(word);
                }
            }
        }
        words.addAll(rest);
    }

    private int list() throws ConfigException {
        Settings settings = Settings.load(host.environment(), host.folder(), trust);
        settings.warnings().forEach(warning -> host.err().println(Sanitizer.clean(warning)));
        McpServers servers = host.scope()
                .add(ToolboxFactory.startServers(settings, host.environment(), host.folder(), shownInTheList -> {}));
        List<String> silent = servers.awaitOffers(new Cancellation());
        if (servers.report().isEmpty()) {
            host.err().println("There is no MCP server. Add one with wick mcp add.");
        } else {
            host.out().println(Sanitizer.clean(ReportText.servers(servers.report())));
        }
        if (!silent.isEmpty()) {
            return host.fail(
                    ExitStatus.FAILED,
                    "No answer in time from " + String.join(", ", silent)
                            + ". Check its entry, or try again if it is still downloading.");
        }
        return servers.areAllReady() ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    private void add(String name, List<String> target) throws ConfigException, IOException {
        if (servers().get(name).isPresent()) {
            throw new ConfigException(
                    file() + " already has a server \"" + name + "\". Remove it first, or choose another name.");
        }
        boolean remote = isUrl(target.get(0));
        if (remote ? target.size() > 1 || variables.isPresent() : headers.isPresent()) {
            throw new ConfigException(USAGE);
        }
        store(
                name,
                remote
                        ? Json.object(
                                "type", type.equals("sse") ? type : "http", "url", target.get(0), "headers", headers)
                        : Json.object(
                                "command", target.get(0), "args", target.subList(1, target.size()), "env", variables));
        host.out().println(Sanitizer.clean("Added " + name + " to " + file() + ". wick mcp list tries it."));
    }

    private void remove(String name) throws ConfigException, IOException {
        inProject |= !servers().get(name).isPresent();
        if (!servers().get(name).isPresent()) {
            throw new ConfigException("There is no server \"" + name
                    + "\" in mcp.json or .mcp.json. One in a config.json is removed by editing that file.");
        }
        store(name, Json.ABSENT);
        host.out().println(Sanitizer.clean("Removed " + name + " from " + file() + "."));
    }

    private Path file() {
        return inProject
                ? McpFiles.ofProject(host.folder())
                : McpFiles.ofUser(host.environment()).path();
    }

    private Json servers() throws ConfigException {
        Json content = JsonFile.read(file()).content();
        return content.get(McpFiles.sectionOf(content));
    }

    private void store(String name, Json entry) throws ConfigException, IOException {
        JsonFile old = JsonFile.read(file());
        if (!old.text().isBlank() && !Json.parseOrAbsent(old.text()).isPresent()) {
            throw new ConfigException(
                    file() + " has comments or trailing commas, which rewriting it would lose. Edit it by hand.");
        }
        String section = McpFiles.sectionOf(old.content());
        UnaryOperator<Json> change =
                content -> content.with(section, content.get(section).with(name, entry));
        if (inProject) {
            SafeFiles.write(
                    Files.exists(file()) ? file().toRealPath() : file(),
                    (change.apply(old.content()).pretty() + "\n").getBytes(UTF_8));
        } else {
            McpFiles.ofUser(host.environment()).change(change);
        }
    }

    private static boolean isUrl(String word) {
        return word.startsWith("http://") || word.startsWith("https://");
    }

    private static String valueOf(String option, Deque<String> rest) throws ConfigException {
        if (rest.isEmpty()) {
            throw new ConfigException(option + " needs a value. " + USAGE);
        }
        return rest.remove();
    }

    private static Json withPair(Json pairs, String text, String separator) throws ConfigException {
        String[] pair = text.split(separator, 2);
        if (pair.length < 2 || pair[0].isBlank()) {
            throw new ConfigException("A name and a value need \"" + separator + "\" between them. " + USAGE);
        }
        return pairs.with(pair[0].strip(), pair[1].strip());
    }
}
