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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code wick acp}. Each session gets the command line's flags, and the settings of its own folder. */
record AcpCommand(Host host, Options options) implements AcpServer.Folders {
    int serve() throws IOException, ConfigException, InterruptedException {
        if (options.has(Flag.SETUP) && host.outIsTerminal()) { // a client signs its user in by adding this flag
            return new FullScreen(host, options).setUpOnly();
        }
        for (Flag flag : List.of(
                Flag.CONTINUE,
                Flag.RESUME,
                Flag.TELEGRAM,
                Flag.DEMO,
                Flag.SETUP,
                Flag.OUTPUT_FORMAT,
                Flag.INTERACTIVE)) {
            if (options.has(flag)) {
                throw new ConfigException(phrase(
                        "wick acp does not take {0}, because its client opens the sessions. Leave it out.",
                        flag.longName()));
            }
        }
        new AcpServer(host.out(), this, HelpText.version()).serve(host.in());
        return ExitStatus.DONE;
    }

    @Override
    public Port open(AcpServer.Opening opening) throws Sessions.Unavailable {
        try {
            Map<Flag, List<String>> given =
                    new LinkedHashMap<>(options.with(Flag.PRINT, "").values());
            given.put(
                    Flag.ADD_DIR,
                    Stream.concat(
                                    options.all(Flag.ADD_DIR).stream(),
                                    opening.addedFolders().stream().map(Path::toString))
                            .toList());
            SessionFlags flags =
                    new SessionFlags(host.in(opening.folder()), new Options(options.command(), given, options.words()));
            return flags.wiring(flags.loadSettings().withMcpServers(opening.servers()))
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
