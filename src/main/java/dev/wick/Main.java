package dev.wick;

import dev.wick.cli.Host;
import dev.wick.cli.Shutdown;
import dev.wick.cli.WarmUp;
import dev.wick.cli.Wick;
import java.util.List;

/** Starts wick. {@link Wick} reads the command line and runs what it asks for. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        WarmUp.start(List.of(arguments));
        Host host = Host.ofThisProcess();
        Shutdown.install(host);
        System.exit(Wick.run(host, List.of(arguments)));
    }
}
