package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;

import dev.wick.app.SessionIndex;
import dev.wick.base.IoErrors;
import dev.wick.config.ConfigException;
import dev.wick.front.acp.AcpServer;
import dev.wick.protocol.Port;
import dev.wick.protocol.Sessions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

/** {@code wick acp}. Each session gets the command line's flags, and the settings of its own folder. */
@CommandLine.Command(description = "serve an editor or a chat bridge, by the Agent Client Protocol")
final class AcpCommand implements Subcommand {
    @Override
    public int run(Host host, Options options) throws IOException, ConfigException, InterruptedException {
        if (options.other.setup && host.outIsTerminal()) { // a client signs its user in by adding this flag
            return new FullScreen(host, options).setUpOnly();
        }
        List<String> refused = options.givenOf(
                "--continue",
                "--resume",
                options.chatApp().map(app -> "--" + app.key()).orElse(""),
                "--demo",
                "--setup",
                "--output-format",
                "--until",
                "--worktree");
        if (!refused.isEmpty()) {
            throw new ConfigException(phrase(
                    "wick acp does not take {0}, because its client opens the sessions. Leave it out.",
                    refused.get(0)));
        }
        options.headless.print = true;
        new AcpServer(host.out(), new Folders(host, options), HelpText.version()).serve(host.in());
        return ExitStatus.DONE;
    }

    private record Folders(Host host, Options options) implements AcpServer.Folders {
        @Override
        public Port open(AcpServer.Opening opening) throws Sessions.Unavailable {
            try {
                SessionFlags flags = new SessionFlags(host.in(opening.folder()), options);
                return flags.wiring(flags.loadSettings().withMcpServers(opening.servers()), opening.addedFolders())
                        .openFirst(opening.id());
            } catch (ConfigException e) {
                throw new Sessions.Unavailable(e.explanation(), e);
            } catch (IOException e) {
                throw new Sessions.Unavailable(IoErrors.describe(e));
            }
        }

        @Override
        public boolean has(Path folder, String id) throws Sessions.Unavailable {
            try {
                return id.matches("[\\w-]+") && host.application().store(folder).has(id);
            } catch (IOException e) {
                throw new Sessions.Unavailable(IoErrors.describe(e));
            }
        }

        @Override
        public List<Sessions.Summary> list(Optional<Path> folder) throws Sessions.Unavailable {
            try {
                SessionIndex index = new SessionIndex(host.environment());
                return folder.isPresent() ? index.of(host.application().store(folder.get())) : index.everywhere();
            } catch (IOException e) {
                throw new Sessions.Unavailable(IoErrors.describe(e));
            }
        }
    }
}
