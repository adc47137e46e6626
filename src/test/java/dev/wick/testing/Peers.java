package dev.wick.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Other people's programs that the {@code *PeerIT} tests talk to. {@code src/build/peers} installs them. */
public final class Peers {
    private static final Path FOLDER =
            Path.of(System.getenv().getOrDefault("WICK_PEERS", "target/peers")).toAbsolutePath();

    private Peers() {}

    /** A path below {@code node_modules}. */
    public static String module(String path) {
        return existing("node_modules/" + path);
    }

    /** A path below the {@code node_modules} of a peer that has a folder of its own. */
    public static String module(String folder, String path) {
        return existing(folder + "/node_modules/" + path);
    }

    /** Node 22, which the conformance suite needs. */
    public static String node() {
        return existing("env/bin/node");
    }

    /** A Node command whose servers listen on loopback alone. These peers have no option for that. */
    public static List<String> nodeOnLoopback(String... arguments) {
        return Stream.concat(
                        Stream.of(
                                node(),
                                "--require",
                                Path.of("src/test/resources/peers/loopback.cjs")
                                        .toAbsolutePath()
                                        .toString()),
                        Stream.of(arguments))
                .toList();
    }

    private static String existing(String path) {
        assertThat(FOLDER.resolve(path)).as("installed by src/build/peers").exists();
        return FOLDER.resolve(path).toString();
    }
}
