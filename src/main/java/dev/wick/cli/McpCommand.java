package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;
import static java.nio.charset.StandardCharsets.UTF_8;
import static picocli.CommandLine.ScopeType.INHERIT;

import dev.wick.app.ToolboxFactory;
import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Json;
import dev.wick.base.LineReader;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.base.UserLanguage;
import dev.wick.config.Backends;
import dev.wick.config.ConfigException;
import dev.wick.config.JsonFile;
import dev.wick.config.McpFiles;
import dev.wick.config.Settings;
import dev.wick.mcp.McpServers;
import dev.wick.mcp.SignIn;
import dev.wick.mcp.transport.McpException;
import dev.wick.mcp.transport.ServerContext;
import dev.wick.os.file.SafeFiles;
import dev.wick.text.ReportText;
import dev.wick.text.Sanitizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Stack;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code wick mcp}, and its subcommands {@code add}, {@code list}, {@code remove}, {@code login} and {@code logout}. */
@Command(
        description = "the same as mcp list",
        subcommands = {
            McpCommand.Add.class,
            McpCommand.ListServers.class,
            McpCommand.Remove.class,
            McpCommand.Login.class,
            McpCommand.Logout.class
        })
final class McpCommand implements Subcommand {
    private static final String VARIABLE_FORM = "NAME=VALUE";
    private static final String HEADER_FORM = "'NAME: VALUE'";

    @Option(
            names = {"-t", "--transport"},
            paramLabel = "TYPE",
            scope = INHERIT,
            description = "\"sse\" for a server that has only the old transport")
    String transport = "";

    @Option(
            names = {"-e", "--env"},
            paramLabel = VARIABLE_FORM,
            scope = INHERIT,
            description = "a variable for the server's program; can be repeated")
    List<String> variables = new ArrayList<>();

    @Option(
            names = {"-H", "--header"},
            paramLabel = HEADER_FORM,
            scope = INHERIT,
            description = "a header for the server's address; can be repeated")
    List<String> headers = new ArrayList<>();

    private boolean isForProject;

    @Option(names = "--project", scope = INHERIT, description = "use this project's .mcp.json instead of your own file")
    void project(boolean isOn) {
        isForProject = isOn;
    }

    @Option(
            names = {"-s", "--scope"},
            paramLabel = "SCOPE",
            scope = INHERIT,
            description = "\"project\" is the same as --project")
    void scope(String scope) {
        isForProject = scope.equals("project");
    }

    /** Of wick's general options, only three mean something here. */
    static boolean takes(OptionSpec option) {
        return option.root().command().userObject() instanceof McpCommand
                || List.of("--trust", "--help", "--lang").contains(option.longestName());
    }

    @Override
    public int run(Host host, Options options) throws ConfigException {
        return new ListServers().run(host, options);
    }

    @Command(name = "list", description = "list the MCP servers")
    static final class ListServers implements Subcommand {
        @Override
        public int run(Host host, Options options) throws ConfigException {
            Settings settings = settings(host, options);
            ServerContext surroundings = surroundings(host, settings);
            McpServers servers = host.scope().add(new McpServers(settings.mcpServers(), surroundings));
            List<String> silent = servers.awaitOffers(new Cancellation());
            if (servers.report().isEmpty()) {
                host.err().println(tr("There is no MCP server. Add one with wick mcp add."));
            } else {
                host.out()
                        .println(Sanitizer.clean(surroundings
                                .secrets()
                                .mask(ReportText.servers(servers.report(), UserLanguage.current()))));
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
    }

    @Command(name = "add", description = "add an MCP server, by its program or its address")
    static final class Add implements Subcommand {
        @ParentCommand
        McpCommand mcp = new McpCommand();

        @Parameters(index = "0", paramLabel = "NAME")
        String name = "";

        @Parameters(
                index = "1..*",
                arity = "1..*",
                paramLabel = "COMMAND...|URL",
                parameterConsumer = ServerWords.class)
        List<String> server = new ArrayList<>();

        @Override
        public int run(Host host, Options options) throws ConfigException, IOException {
            Path file = mcp.isForProject
                    ? McpFiles.ofProject(host.folder())
                    : McpFiles.ofUser(host.environment()).path();
            Json entry = mcp.entry(server.get(0), server.subList(1, server.size()));
            if (has(file, name)) {
                throw new ConfigException(phrase(
                        "{0} already has a server \"{1}\". Remove it first, or choose another name.", file, name));
            }
            store(host, file, name, entry);
            host.out().println(Sanitizer.clean(tr("Added {0} to {1}. To try it, run wick mcp list.", name, file)));
            return ExitStatus.DONE;
        }
    }

    /** The options of "mcp add" end at a server's program, whose own arguments may look like them. */
    static final class ServerWords implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> rest, ArgSpec server, CommandSpec command) {
            List<String> words = server.getValue();
            do {
                words.add(rest.pop());
            } while (!isUrl(words.get(0)) && !rest.isEmpty());
        }
    }

    @Command(name = "remove", description = "remove an MCP server")
    static final class Remove implements Subcommand {
        @ParentCommand
        McpCommand mcp = new McpCommand();

        @Parameters(paramLabel = "NAME")
        String name = "";

        @Override
        public int run(Host host, Options options) throws ConfigException, IOException {
            Path own = McpFiles.ofUser(host.environment()).path();
            Path file = mcp.isForProject || !has(own, name) ? McpFiles.ofProject(host.folder()) : own;
            if (!has(file, name)) {
                throw new ConfigException(phrase(
                        "There is no server \"{0}\" in mcp.json or .mcp.json. One in a config.json is removed by editing that file.",
                        name));
            }
            store(host, file, name, Json.ABSENT);
            host.out().println(Sanitizer.clean(tr("Removed {0} from {1}.", name, file)));
            return ExitStatus.DONE;
        }
    }

    @Command(name = "login", description = "sign in to an MCP server, with a browser on any device")
    static class Login implements Subcommand {
        @Parameters(paramLabel = "NAME")
        String name = "";

        @Override
        public int run(Host host, Options options) throws ConfigException {
            Settings settings = settings(host, options);
            ServerContext surroundings = surroundings(host, settings);
            try {
                host.out()
                        .println(Sanitizer.clean(
                                tr(change(new SignIn(name, settings.mcpServers().get(name), surroundings), host))));
                return ExitStatus.DONE;
            } catch (McpException e) {
                return host.fail(ExitStatus.FAILED, surroundings.secrets().mask(tr(e.explanation())));
            }
        }

        Phrase change(SignIn signIn, Host host) throws McpException {
            return signIn.login(new McpPrompt(host), new Cancellation());
        }
    }

    @Command(name = "logout", description = "sign out of an MCP server")
    static final class Logout extends Login {
        @Override
        Phrase change(SignIn signIn, Host host) throws McpException {
            return signIn.logout(new Cancellation());
        }
    }

    private static boolean isUrl(String word) {
        return word.startsWith("http://") || word.startsWith("https://");
    }

    private static Settings settings(Host host, Options options) throws ConfigException {
        Settings settings = Settings.load(host.environment(), host.folder(), options.approval.trust);
        settings.warnings().forEach(warning -> host.err().println(Sanitizer.clean(tr(warning))));
        return settings;
    }

    private static ServerContext surroundings(Host host, Settings settings) throws ConfigException {
        return ToolboxFactory.forServers(
                new Backends(settings, host.environment()),
                settings.forNetwork(host.environment()),
                host.folder(),
                shownInTheList -> {});
    }

    private Json entry(String target, List<String> arguments) throws ConfigException {
        if (!isUrl(target)) {
            if (!headers.isEmpty()) {
                throw new ConfigException(
                        phrase("--header is for a server with a URL. A program takes --env NAME=VALUE."));
            }
            return Json.object(
                    "command", target, "args", arguments, "env", pairs(variables, "=", "--env", VARIABLE_FORM));
        }
        if (!arguments.isEmpty() || !variables.isEmpty()) {
            throw new ConfigException(
                    phrase("A server with a URL takes no arguments and no --env. Give it a --header instead."));
        }
        String type = transport.equals("sse") ? "sse" : "http";
        return Json.object("type", type, "url", target, "headers", pairs(headers, ":", "--header", HEADER_FORM));
    }

    private static boolean has(Path file, String name) throws ConfigException {
        return McpFiles.serversIn(JsonFile.read(file).content()).get(name).isPresent();
    }

    private static void store(Host host, Path file, String name, Json entry) throws ConfigException, IOException {
        JsonFile old = JsonFile.read(file);
        if (!old.text().isBlank() && !Json.parseOrAbsent(old.text()).isPresent()) {
            throw new ConfigException(phrase(
                    "{0} has comments or trailing commas, which rewriting it would lose. Edit it by hand.", file));
        }
        UnaryOperator<Json> change = content -> McpFiles.with(content, name, entry);
        if (file.equals(McpFiles.ofProject(host.folder()))) {
            SafeFiles.write(
                    Files.exists(file) ? file.toRealPath() : file,
                    (change.apply(old.content()).pretty() + "\n").getBytes(UTF_8));
        } else {
            McpFiles.ofUser(host.environment()).change(change);
        }
    }

    private static Json pairs(List<String> texts, String separator, String option, String form) throws ConfigException {
        Json pairs = Json.ABSENT;
        for (String text : texts) {
            String[] pair = text.split(separator, 2);
            if (pair.length < 2 || pair[0].isBlank()) {
                throw new ConfigException(phrase(
                        "A name and a value need \"{0}\" between them. Write: {1} {2}", separator, option, form));
            }
            pairs = pairs.with(pair[0].strip(), pair[1].strip());
        }
        return pairs;
    }

    /** A sign-in's user at a shell. */
    private static final class McpPrompt implements SignIn.Person {
        private static final int MAX_LINE_BYTES = 32 << 10;

        private final Host host;
        private final LineReader lines;

        McpPrompt(Host host) {
            this.host = host;
            this.lines = new LineReader(host.in(), MAX_LINE_BYTES);
        }

        @Override
        public void show(String address) {
            host.err().println(tr("To sign in, open this address in a browser on any device:") + "\n");
            host.out().println(address);
        }

        @Override
        public String words(Phrase text) {
            return tr(text);
        }

        /** When the input ends, the browser can still answer. */
        @Override
        public Optional<String> paste(Phrase advice, Cancellation over) {
            host.err().println("\n" + tr(advice));
            CompletableFuture<Optional<String>> pasted = new CompletableFuture<>();
            Threads.start("mcp paste", () -> {
                try {
                    String line = lines.next();
                    if (line != null) {
                        pasted.complete(Optional.of(line));
                    }
                } catch (IOException e) {
                    host.report(tr(
                            "Cannot read what is pasted ({0}). Finish in a browser on this machine, or start again.",
                            IoErrors.describe(e)));
                }
            });
            Cancellation.Registration onOver = over.onCancel(() -> pasted.complete(Optional.empty()));
            try (onOver) {
                return pasted.join();
            }
        }
    }
}
