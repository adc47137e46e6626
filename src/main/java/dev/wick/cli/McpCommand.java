package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.app.ToolboxFactory;
import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.UserLanguage;
import dev.wick.config.Backends;
import dev.wick.config.ConfigException;
import dev.wick.config.JsonFile;
import dev.wick.config.McpFiles;
import dev.wick.config.Settings;
import dev.wick.mcp.McpException;
import dev.wick.mcp.McpServers;
import dev.wick.mcp.SignIn;
import dev.wick.os.file.SafeFiles;
import dev.wick.text.ReportText;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** {@code wick mcp add}, {@code list}, {@code remove}, {@code login} and {@code logout}. */
record McpCommand(Host host, Options options) {
    private interface Step {
        Phrase take(SignIn signIn) throws McpException;
    }

    static boolean isUrl(String word) {
        return word.startsWith("http://") || word.startsWith("https://");
    }

    int list() throws ConfigException {
        Settings settings = settings();
        McpServers.Surroundings surroundings = surroundings(settings);
        McpServers servers = host.scope().add(new McpServers(settings.mcpServers(), surroundings));
        List<String> silent = servers.awaitOffers(new Cancellation());
        if (servers.report().isEmpty()) {
            host.err().println(tr("There is no MCP server. Add one with wick mcp add."));
        } else {
            host.out()
                    .println(Sanitizer.clean(
                            surroundings.secrets().mask(ReportText.servers(servers.report(), UserLanguage.current()))));
        }
        if (!silent.isEmpty()) {
            return host.fail(
                    ExitStatus.FAILED,
                    tr(
                            "No answer came in time from {0}. Check its entry, or try again if it is still downloading.",
                            Phrase.list(silent)));
        }
        return servers.areAllReady() ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    int add() throws ConfigException, IOException {
        String name = options.words().get(0);
        Path file = namesProject() ? projectFile() : userFile();
        Json entry = entry(
                options.words().get(1),
                options.words().subList(2, options.words().size()));
        if (has(file, name)) {
            throw new ConfigException(
                    phrase("{0} already has a server \"{1}\". Remove it first, or choose another name.", file, name));
        }
        store(file, name, entry);
        host.out().println(Sanitizer.clean(tr("Added {0} to {1}. To try it, run wick mcp list.", name, file)));
        return ExitStatus.DONE;
    }

    int remove() throws ConfigException, IOException {
        String name = options.words().get(0);
        Path file = namesProject() || !has(userFile(), name) ? projectFile() : userFile();
        if (!has(file, name)) {
            throw new ConfigException(phrase(
                    "There is no server \"{0}\" in mcp.json or .mcp.json. One in a config.json is removed by editing that file.",
                    name));
        }
        store(file, name, Json.ABSENT);
        host.out().println(Sanitizer.clean(tr("Removed {0} from {1}.", name, file)));
        return ExitStatus.DONE;
    }

    int login() throws ConfigException {
        return withSignIn(signIn -> signIn.login(new McpPrompt(host), new Cancellation()));
    }

    int logout() throws ConfigException {
        return withSignIn(signIn -> signIn.logout(new Cancellation()));
    }

    private int withSignIn(Step step) throws ConfigException {
        String name = options.words().get(0);
        Settings settings = settings();
        McpServers.Surroundings surroundings = surroundings(settings);
        try {
            SignIn signIn = new SignIn(name, settings.mcpServers().get(name), surroundings);
            host.out().println(Sanitizer.clean(tr(step.take(signIn))));
            return ExitStatus.DONE;
        } catch (McpException e) {
            return host.fail(ExitStatus.FAILED, surroundings.secrets().mask(tr(e.explanation())));
        }
    }

    private Settings settings() throws ConfigException {
        Settings settings = Settings.load(host.environment(), host.folder(), options.has(Flag.TRUST));
        settings.warnings().forEach(warning -> host.err().println(Sanitizer.clean(tr(warning))));
        return settings;
    }

    private McpServers.Surroundings surroundings(Settings settings) throws ConfigException {
        return ToolboxFactory.forServers(
                new Backends(settings, host.environment()),
                settings.forNetwork(host.environment()),
                host.folder(),
                shownInTheList -> {});
    }

    private Json entry(String target, List<String> arguments) throws ConfigException {
        if (!isUrl(target)) {
            if (options.has(Flag.HEADER)) {
                throw new ConfigException(
                        phrase("--header is for a server with a URL. A program takes --env NAME=VALUE."));
            }
            return Json.object("command", target, "args", arguments, "env", pairs(Flag.ENV, "="));
        }
        if (!arguments.isEmpty() || options.has(Flag.ENV)) {
            throw new ConfigException(
                    phrase("A server with a URL takes no arguments and no --env. Give it a --header instead."));
        }
        String type = options.text(Flag.TRANSPORT, "").equals("sse") ? "sse" : "http";
        return Json.object("type", type, "url", target, "headers", pairs(Flag.HEADER, ":"));
    }

    /** Of --project and --scope, the later one counts. */
    private boolean namesProject() {
        List<Flag> given = List.copyOf(options.values().keySet());
        return given.indexOf(Flag.PROJECT) > given.indexOf(Flag.SCOPE)
                || options.text(Flag.SCOPE, "").equals("project");
    }

    private Path projectFile() {
        return McpFiles.ofProject(host.folder());
    }

    private Path userFile() {
        return McpFiles.ofUser(host.environment()).path();
    }

    private static boolean has(Path file, String name) throws ConfigException {
        return McpFiles.serversIn(JsonFile.read(file).content()).get(name).isPresent();
    }

    private void store(Path file, String name, Json entry) throws ConfigException, IOException {
        JsonFile old = JsonFile.read(file);
        if (!old.text().isBlank() && !Json.parseOrAbsent(old.text()).isPresent()) {
            throw new ConfigException(phrase(
                    "{0} has comments or trailing commas, which rewriting it would lose. Edit it by hand.", file));
        }
        UnaryOperator<Json> change = content -> McpFiles.with(content, name, entry);
        if (file.equals(projectFile())) {
            SafeFiles.write(
                    Files.exists(file) ? file.toRealPath() : file,
                    (change.apply(old.content()).pretty() + "\n").getBytes(UTF_8));
        } else {
            McpFiles.ofUser(host.environment()).change(change);
        }
    }

    private Json pairs(Flag flag, String separator) throws ConfigException {
        Json pairs = Json.ABSENT;
        for (String text : options.all(flag)) {
            String[] pair = text.split(separator, 2);
            if (pair.length < 2 || pair[0].isBlank()) {
                throw new ConfigException(phrase(
                        "A name and a value need \"{0}\" between them. Write: {1} {2}",
                        separator, flag.longName(), flag.value()));
            }
            pairs = pairs.with(pair[0].strip(), pair[1].strip());
        }
        return pairs;
    }
}
