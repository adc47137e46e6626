package dev.wick;

import dev.wick.cli.Host;
import dev.wick.cli.Shutdown;
import dev.wick.cli.WarmUp;
import dev.wick.cli.Wick;
import java.io.File;
import java.util.List;

/**
 * The way in. {@link Wick} reads the command line and picks a front end, {@code app.Wiring} builds the session that the
 * front end drives, and {@code agent.Loop} runs each turn of it.
 */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // The launcher checks its archive of classes after a start that did not get this far.
        new File(System.getProperty("wick.starting", "")).delete();
        WarmUp.start(List.of(arguments));
        Host host = Host.ofThisProcess();
        Shutdown.install(host);
        System.exit(Wick.run(host, List.of(arguments)));
    }
}
